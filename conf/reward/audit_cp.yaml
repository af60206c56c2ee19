_target_: auditcp.rewards.audit_cp.AuditCp
