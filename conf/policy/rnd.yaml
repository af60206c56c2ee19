# @package _global_
defaults:
  - override /reward: rnd
  - override /scheduler: exp3
