_target_: auditcp.schedulers.fixed.RoundRobin
