_target_: auditcp.experiments.train.Train
