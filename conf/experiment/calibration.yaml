# @package _global_
# Section 7.6: one temperature, fitted on the reward panel and judged on the held-back one.
defaults:
  - override /policy: ../scripted

experiment:
  _target_: auditcp.experiments.calibration.Calibration

panels:
  reward: ${family_panel}
