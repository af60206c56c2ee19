_target_: auditcp.data.files.Files
path: ???
noise_sources: 8
noise: uniform # uniform, skewed or shuffled
