# Copy to ./auditcp-site.yaml or ~/.config/auditcp/site.yaml, and put in your cluster's names.
slurm:
  partition: gpu
  account: my-lab
  qos: normal
  gpu_type: a100
  timeout_min: 240
  mem_gb: 24
  array_parallelism: 16
  setup:
    - module load gcc # Triton needs a C compiler.
  additional_parameters:
    mail-type: FAIL
local:
  runs_per_gpu: 2
