_target_: auditcp.audit.releases.FreshSubsample
fraction: 0.5
