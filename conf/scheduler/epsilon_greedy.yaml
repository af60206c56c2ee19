_target_: auditcp.schedulers.greedy.EpsilonGreedy
epsilon: 0.1
memory: 10
