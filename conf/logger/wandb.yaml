_target_: auditcp.runs.wandb.logger.WandbLogger
project: ${oc.env:WANDB_PROJECT,auditcp}
entity: ${oc.env:WANDB_ENTITY,null} # null is your W&B default.
wait_s: 3 # How long a run that has ended waits for a sign of life from W&B.
