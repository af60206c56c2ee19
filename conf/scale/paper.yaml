# @package _global_
defaults:
  - override /model: paper_cnn

steps: 5000
batch_size: 128
curiosity_channels: 64
memorization_steps: 15000
family_panel: 512 # Units of each family, for clipping and calibration.
panels:
  reward: 21
  slice: 128
  monitor: 21
  held_back: 12288
recipe:
  lr: 0.001
  beta1: 0.9
  beta2: 0.999
  warm_up: 0.0
  decay: 0.0
  clip: null
  floored: true
