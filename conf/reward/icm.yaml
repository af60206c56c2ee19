_target_: auditcp.rewards.curiosity.Icm
lr: 0.001
channels: ${curiosity_channels}
