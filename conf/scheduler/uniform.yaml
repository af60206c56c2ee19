_target_: auditcp.schedulers.fixed.Uniform
