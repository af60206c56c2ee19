defaults:
  - _self_
  - model: compact
  - reward: source_cp
  - scheduler: progress
  - release: naive
  - data: builtin
  - logger: wandb
  - policy: source_cp
  - scale: small
  - experiment: train
  - override hydra/launcher: local
  - override hydra/sweeper: grid
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
device: auto # auto, cpu or cuda
precision: auto # auto, float32 or bfloat16
compile: auto # auto, true or false
debug: false
dry_run: false
out: outputs
from: null # A folder of finished runs to extend to `steps`.
checkpoint_every_s: 120
curve_points: 20
delta: 0.05 # The certificate holds with probability 1 - delta.

# The scale sets these.
steps: ???
batch_size: ???
curiosity_channels: 16 # Of the encoders of rnd and icm, in proportion to the model.
panels:
  _target_: auditcp.data.split.PanelSizes
  reward: ???
  slice: ???
  monitor: ???
  held_back: ???

recipe:
  _target_: auditcp.training.recipe.Recipe
  lr: 0.003
  beta1: 0.8
  beta2: 0.99
  warm_up: 0.02
  decay: 0.95
  clip: 1.0
  floored: false

hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${out}
    subdir: .
  job:
    name: auditcp
    chdir: false
  help:
    app_name: auditcp run
    template: |
      Usage: auditcp run [-m] [OVERRIDE ...]

      Trains one audited curriculum, or a sweep of them with -m.

        auditcp run policy=rnd scale=quick seed=3
        auditcp run data=files data.path=POOLS
        auditcp run -m policy=source_cp,uniform 'seed=range(20)' out=DIR
        auditcp run -m 'seed=range(20)' hydra/launcher=slurm out=DIR
        auditcp run -cd YOUR_CONF reward=YOURS
        auditcp run --check-resume scale=smoke scheduler=ucb

      Choose from a group with GROUP=OPTION:

      $APP_CONFIG_GROUPS
      Set anything below with KEY=VALUE. A scale's memorization_steps and family_panel size the
      experiments memorization, clipping and calibration, and no others.

      $CONFIG
      --hydra-help lists Hydra's own flags.
