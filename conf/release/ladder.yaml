_target_: auditcp.audit.releases.Ladder
threshold: 0.02
two_sided: true # false never charges a regression.
