_target_: auditcp.runs.observers.Observer
