# @package _global_
defaults:
  - override /reward: audit_cp
  - override /scheduler: exp3
