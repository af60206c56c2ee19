# @package _global_
# Our reward under the paper's scheduler, to tell the effects of the two apart.
defaults:
  - override /reward: source_cp
  - override /scheduler: exp3
