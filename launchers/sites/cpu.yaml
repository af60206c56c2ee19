# Jobs without a GPU: sixteen runs at once in each, a core apiece.
slurm:
  partition: cpu
  gpus_per_node: 0
  cpus_per_task: 16
  mem_gb: 32
  timeout_min: 720
