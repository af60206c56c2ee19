# @package _global_
# Choosing among many models by their gain on the reward panel, and what they truly gain.
defaults:
  - override /policy: ../scripted

experiment:
  _target_: auditcp.experiments.best_of_n.BestOfN
  candidates: ${steps} # The diagnosis needs 300 to warn, and 1,000 to reassure.

recipe:
  decay: 0.0 # The base is a model in mid-run, whose next step still matters.
