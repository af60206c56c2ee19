_target_: auditcp.audit.releases.Rounded
resolution: 0.0625
