# Jobs in the image of docker/Dockerfile. Bind the folders that hold out= and data.path=.
slurm:
  partition: gpu
  setup:
    - module load apptainer
  python: apptainer exec --nv --bind /scratch $HOME/auditcp.sif python
