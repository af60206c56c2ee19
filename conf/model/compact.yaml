_target_: auditcp.models.compact.Compact
channels: 24
blocks: 1
