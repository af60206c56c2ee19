_target_: auditcp.rewards.simple.NoReward
