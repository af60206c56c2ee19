_target_: auditcp.audit.releases.Ladder
threshold: 0.02
