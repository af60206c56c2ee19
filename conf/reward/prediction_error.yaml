_target_: auditcp.rewards.simple.PredictionError
