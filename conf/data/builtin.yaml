_target_: auditcp.data.builtin.Builtin
noise_sources: 8
noise: uniform # uniform, skewed or shuffled
