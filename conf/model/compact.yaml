# @package _global_
model:
  _target_: auditcp.models.compact.Compact
  channels: 24
  blocks: 1

precision: float32 # Its products are too small to gain from bfloat16.
