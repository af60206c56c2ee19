# @package _global_
defaults:
  - override /reward: none
  - override /scheduler: uniform
