# @package _global_
steps: 600
batch_size: 12
memorization_steps: 150
family_panel: 64 # Units of each family, for clipping and calibration.
panels:
  reward: 1
  slice: 12
  monitor: 4
  held_back: 1536
