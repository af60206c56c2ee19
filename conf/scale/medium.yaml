# @package _global_
steps: 10000
batch_size: 24
memorization_steps: 3000
family_panel: 512 # Units of each family, for clipping and calibration.
panels:
  reward: 4
  slice: 32
  monitor: 16
  held_back: 12288
recipe:
  lr: 0.002
