# @package _global_
# Theorem 3: what progress and prediction error pay for training on noise.
defaults:
  - override /policy: ../scripted

experiment:
  _target_: auditcp.experiments.entropy_floor.EntropyFloor

panels:
  reward: ${panels.slice}
