defaults:
  - _self_
  - optional site@_here_: slurm

_target_: hydra_plugins.auditcp_launchers.plugins.PackingLauncher
kind: slurm
detach: false # Return as soon as the runs are submitted.
name: auditcp

partition: null
account: null
qos: null
constraint: null
timeout_min: 60
mem_gb: 16 # For the whole job; null leaves it to the site.
gpus_per_node: 1 # device=cpu asks for none.
gpu_type: null
cpus_per_task: null # One for each thread of each run that goes at once.

runs_per_gpu: 4
threads_per_run: 1
runs_per_job: null # As many as go at once; more if they are tiny, or the throttle is low.
array_parallelism: 256 # The most jobs to run at once.

signal_delay_s: 120 # Runs save this long before the time limit.
max_num_timeout: 50 # The most times that a job requeues itself.
additional_parameters: {} # Any other sbatch option.
setup: [] # Shell commands that come first in each job.
python: null # This interpreter; or a command, such as: apptainer exec --nv IMAGE python
cache_dir: null # For compiled kernels: $SLURM_TMPDIR, else /tmp.
