# @package _global_
# Proposition 3: full-batch training on the reward panel, which breaks the seal.
defaults:
  - override /policy: ../scripted

experiment:
  _target_: auditcp.experiments.memorization.Memorization

steps: ${memorization_steps}
panels:
  held_back: 192

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      panels.reward: 1,6 # With 24 families, 24 and 144 grids.
