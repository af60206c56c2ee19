_target_: auditcp.models.compact.Compact
channels: 32
blocks: 3
context: 64
