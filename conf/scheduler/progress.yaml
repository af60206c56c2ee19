_target_: auditcp.schedulers.progress.Progress
