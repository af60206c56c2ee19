_target_: auditcp.data.arc_tgi.ArcTgi
path: ??? # A checkout of ARC-TGI.
generators: 24 # A count, a name, a folder or `all`; or a list of those.
pairs: 512 # Of each generator, all with different inputs.
seed: 0 # Decides each family's rule and pairs, whatever the run's seed.
time_limit: 2.0 # CPU seconds for one task.
panel_families: 24 # With more families, the reward and monitor panels grow no further.
noise_sources: 8
noise: uniform # uniform, skewed or shuffled
