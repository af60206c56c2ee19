# @package _global_
# Section 7.3: how a panel's largest error over a class of models falls with its size.
defaults:
  - override /policy: ../scripted

experiment:
  _target_: auditcp.experiments.concentration.Concentration
  models: 16
  sizes: [16, 64, 256]
  draws: 12 # Panels of each size.

steps: 4 # The most that a model is trained for.
recipe:
  warm_up: 0.0
  decay: 0.0
