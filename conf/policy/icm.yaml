# @package _global_
defaults:
  - override /reward: icm
  - override /scheduler: exp3
