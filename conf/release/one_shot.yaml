_target_: auditcp.audit.releases.OneShot
