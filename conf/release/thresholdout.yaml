_target_: auditcp.audit.releases.Thresholdout
threshold: 0.02
noise: 0.001 # The Laplace scale of a level; the threshold and the comparison get 2 and 4 times it.
budget: null # The most new levels. With no limit, a deliberate attack gets through.
