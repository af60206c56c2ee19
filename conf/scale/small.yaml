# @package _global_
steps: 1600
batch_size: 12
memorization_steps: 400
family_panel: 128 # Units of each family, for clipping and calibration.
panels:
  reward: 2
  slice: 16
  monitor: 8
  held_back: 3072
