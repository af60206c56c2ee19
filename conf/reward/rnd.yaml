_target_: auditcp.rewards.curiosity.Rnd
lr: 0.001
channels: ${curiosity_channels}
