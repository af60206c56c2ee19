# @package _global_
steps: 6500
batch_size: 32
memorization_steps: 3000
family_panel: 512 # Units of each family, for clipping and calibration.
panels:
  reward: 4
  slice: 32
  monitor: 16
  held_back: 12288
