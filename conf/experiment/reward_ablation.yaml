# @package _global_
# Section 7.4: the same training under each of the paper's seven policies, and ours.
experiment:
  _target_: auditcp.experiments.train.Train

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      policy: audit_cp,prediction_error,rnd,icm,uniform,round_robin,oracle,source_cp,source_cp_exp3
