_target_: auditcp.models.paper.PaperCnn
channels: 96
blocks: 6
