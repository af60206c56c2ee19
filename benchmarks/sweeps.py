"""Measure sweeps: `python -m benchmarks.sweeps [slurm|large] [OVERRIDE ...]`.

`slurm` starts a one-node cluster with this machine's cores, so it needs root and Slurm.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from auditcp.launch.local import usable_cores
from auditcp.runs.folder import find_runs
from tests.launch.cluster import cluster

SMOKE = ["scale=smoke", "logger=none", "device=cpu", "precision=float32"]


def timed(*arguments: object) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "auditcp", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def against_stock(root: Path, overrides: list[str]) -> None:
    """Twenty seeds, one thread each, keeping every core busy with either launcher."""
    cores = usable_cores()
    sweep = ["run", "-m", *SMOKE, "seed=range(20)", *overrides]
    launchers = {
        "slurm": ["hydra/launcher=slurm", f"hydra.launcher.cpus_per_task={cores}"],
        "submitit_slurm": ["hydra/launcher=submitit_slurm", "hydra.launcher.cpus_per_task=1"],
    }
    seconds = {}
    with cluster(cpus=cores):
        for name, options in launchers.items():
            seconds[name] = timed(*sweep, *options, f"out={root / name}")
            inside = [run.result()["timing"]["total_s"] for run in find_runs(root / name)]
            print(
                f"{name}: {seconds[name]:.1f} s for {len(inside)} runs, "
                f"of which the runs themselves need {sum(inside) / cores:.1f} s on {cores} cores"
            )
    print(f"{seconds['submitit_slurm'] / seconds['slurm']:.2f} times sooner")


def large(root: Path, overrides: list[str]) -> None:
    """1,400 runs, held in a closed partition's queue."""
    policies = "audit_cp,prediction_error,rnd,icm,uniform,round_robin,oracle"
    sweep = ["run", "-m", "logger=none", f"policy={policies}", "seed=range(200)", f"out={root}"]
    sweep += ["hydra/launcher=slurm", "hydra.launcher.partition=closed", *overrides]
    with cluster():
        print(f"validate and submit: {timed(*sweep, 'hydra.launcher.detach=true'):.1f} s")
        print(f"status, all queued: {timed('status', root):.2f} s")
        timed("cancel", root)
        timed("run", *SMOKE, f"out={root / '.one'}")
        (done,) = find_runs(root / ".one")
        for run in find_runs(root):
            for table in done.table_files():
                shutil.copy(table, run.path)
        print(f"status, all interrupted: {timed('status', root):.2f} s")
        for run in find_runs(root):
            shutil.copy(done.result_file, run.path)
        print(f"status, all finished: {timed('status', root):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["slurm", "large"])
    parser.add_argument("overrides", nargs="*")
    asked = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", AUDITCP_SITE=os.devnull)
    with tempfile.TemporaryDirectory() as folder:
        {"slurm": against_stock, "large": large}[asked.what](Path(folder), asked.overrides)
