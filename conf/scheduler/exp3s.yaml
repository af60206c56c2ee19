_target_: auditcp.schedulers.exp3.Exp3S
gamma: 0.07
eta: null # gamma / sources
feed: quantile # or signed, as in equation 16
alpha: 0.0001 # About 1 / steps. Much more, and the sharing outweighs the rewards.
