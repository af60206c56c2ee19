# The tails paper's six settings, exact beside asymptotic. The same at every scale and seed.
_target_: auditcp.experiments.goodhart_tails.GoodhartTails
points: 200
down_to: 1.0e-30 # The smallest share kept.
noise_ratio: null # For every setting; null gives each its own.
