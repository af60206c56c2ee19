# @package _global_
# Proposition 1: signed and clipped progress, while two families take turns.
defaults:
  - override /policy: ../scripted

experiment:
  _target_: auditcp.experiments.clipping.Clipping
  families: null # A list of names; null is the first family and the middle one.
  turn: 8 # Steps.

steps: 64
curve_points: ${steps}
panels:
  reward: ${family_panel}
recipe: # Every cycle has the same rate.
  warm_up: 0.0
  decay: 0.0
