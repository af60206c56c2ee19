# @package _global_
defaults:
  - override /reward: prediction_error
  - override /scheduler: exp3
