# Section 7.5: overfitting 200 random labels through each release. The same at every scale.
_target_: auditcp.experiments.holdout_attack.HoldoutAttack
sizes: [200]
classes: 10
lineup:
  _target_: auditcp.attacks.trials.Lineup
  # Also greedy, spsa, evolution, enumeration, correlation and bold_correlation.
  attackers: [boosting]
  # Also two_sided_ladder and capped_thresholdout.
  releases: [naive, fresh_subsample, rounded, ladder, one_shot, thresholdout]
  budgets: [500, 2000, 8000]
  threshold: null # Of the Ladders and thresholdout; null is R/√n.
  noise_ratio: 0.05 # Thresholdout's noise, as a share of its threshold.
  cap: 100 # The budget of capped_thresholdout.
  resolution: 0.0625 # Of rounded.
  fraction: 0.5 # Of fresh_subsample.
