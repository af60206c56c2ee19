# @package _global_
# For experiments that fix their own reward and schedule, and train on learnable families alone.
defaults:
  - override /reward: null
  - override /scheduler: null
  - override /release: null

data:
  noise_sources: 0
