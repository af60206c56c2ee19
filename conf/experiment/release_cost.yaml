# @package _global_
# The same curriculum under each release. one_shot tells the scheduler nothing.
experiment:
  _target_: auditcp.experiments.train.Train

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      release: naive,fresh_subsample,ladder,rounded,thresholdout,one_shot
