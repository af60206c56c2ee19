# @package _global_
steps: 8000
batch_size: 32
panels:
  reward: 4
  slice: 32
  monitor: 16
  held_back: 12288
