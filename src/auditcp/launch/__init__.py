"""Sweeps: packing runs into jobs, on this machine or on Slurm, and finding out how they fare."""
