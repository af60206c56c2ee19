# @package _global_
defaults:
  - override /reward: source_cp
  - override /scheduler: progress
