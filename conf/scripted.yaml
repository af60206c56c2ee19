# @package _global_
# For experiments that fix their own reward and schedule, and train on learnable families alone.
# It stands in for a policy, from outside that group, so that `--help` does not offer it.
defaults:
  - override /reward: null
  - override /scheduler: null
  - override /release: null

data:
  noise_sources: 0
