# @package _global_
steps: 1200
batch_size: 16
memorization_steps: 400
family_panel: 128 # Units of each family, for clipping and calibration.
panels:
  reward: 2
  slice: 16
  monitor: 8
  held_back: 3072
