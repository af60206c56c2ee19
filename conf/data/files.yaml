_target_: auditcp.data.files.Files
path: ???
min_units: 3 # Leave out families with fewer units; the smallest one limits the panels.
panel_families: 24 # With more families, the reward and monitor panels grow no further.
noise_sources: 8
noise: uniform # uniform, skewed or shuffled
