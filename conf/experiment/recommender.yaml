# Section 4.1 of the tails paper: a recommender chosen by a flawed test. The same at every scale.
_target_: auditcp.experiments.recommender.Recommender
candidates: 100000
