_target_: auditcp.schedulers.greedy.Ucb
exploration: 1.0
