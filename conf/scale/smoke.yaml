# @package _global_
steps: 40
batch_size: 8
memorization_steps: 20
family_panel: 4 # Units of each family, for clipping and calibration.
panels:
  reward: 1
  slice: 2
  monitor: 1
  held_back: 128
curve_points: 4
