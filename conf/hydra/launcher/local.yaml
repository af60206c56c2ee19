defaults:
  - _self_
  - optional site@_here_: local

_target_: hydra_plugins.auditcp_launchers.plugins.PackingLauncher
kind: local
detach: false # Return as soon as the runs are submitted.
runs_per_gpu: 4
threads_per_run: 1
cores: null # All that this process may use.
