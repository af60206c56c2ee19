_target_: hydra_plugins.auditcp_launchers.plugins.GridSweeper
max_batch_size: null
params: null
