_target_: auditcp.data.builtin.Builtin
noise_sources: 8
noise: uniform # uniform, skewed or shuffled
only: null # A list of built-in families; null is all of them.
extra: null # Your own families, as NAME: {_target_: CLASS}.
