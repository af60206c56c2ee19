# @package _global_
steps: 600
batch_size: 16
panels:
  reward: 1
  slice: 8
  monitor: 4
  held_back: 1536
