# @package _global_
# Proposition 2: progress on the family just trained, against progress on all.
defaults:
  - override /policy: ../scripted

experiment:
  _target_: auditcp.experiments.stream_leakage.StreamLeakage
  bias: 0.0 # The paper's k: the chance that a step is kept for the favourites.
  favourites: null # A list of names; null is the first two families.

recipe: # A falling rate would hide that the leak goes on.
  warm_up: 0.0
  decay: 0.0

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      experiment.bias: 0.0,0.5,1.0
