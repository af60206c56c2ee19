# @package _global_
steps: 40
batch_size: 8
panels:
  reward: 1
  slice: 2
  monitor: 1
  held_back: 128
curve_points: 4
