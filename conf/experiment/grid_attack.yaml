# @package _global_
# Section 7.5: attacks on a trained model's logits, on panels.held_back grids.
defaults:
  - override /policy: oracle # Training pays no reward, so that only the attack reads a panel.

experiment:
  _target_: auditcp.experiments.grid_attack.GridAttack
  blocks: 1 # Bands of the canvas, each with offsets of its own.
  lineup: # As in holdout_attack.
    _target_: auditcp.attacks.trials.Lineup
    attackers: [boosting, bold_correlation]
    releases: [naive, fresh_subsample, rounded, ladder, one_shot, thresholdout]
    budgets: [100, 8000]
    threshold: null
    noise_ratio: 0.05
    cap: 100
    resolution: 0.0625
    fraction: 0.5
