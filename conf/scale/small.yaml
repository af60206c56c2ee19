# @package _global_
steps: 1200
batch_size: 16
panels:
  reward: 2
  slice: 16
  monitor: 8
  held_back: 3072
