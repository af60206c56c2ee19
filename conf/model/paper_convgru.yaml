_target_: auditcp.models.paper.PaperConvGru
channels: 96
iterations: 5
