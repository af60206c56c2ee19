# Section 7.5: the holdout attack on ever larger panels. The same at every scale.
defaults:
  - holdout_attack
  - _self_

sizes: [50, 200, 800, 3200, 12800]
lineup:
  releases: [naive]
  budgets: [8000]
