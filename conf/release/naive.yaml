_target_: auditcp.audit.releases.Naive
