"""A user's components, which tests copy into a project of their own and steer through files."""

import os
import signal
import subprocess
import time
from pathlib import Path

import torch

from auditcp.runs.observers import Observer
from auditcp.runs.signals import StopRequest

VERSION = 1


class Probe:
    """Says where it ran. A file `fate-SEED` in the working directory says what befalls it."""

    def __init__(self, seed, tag=None):
        self.seed = seed

    def check(self):
        pass

    def fingerprint(self):
        return None

    def run(self, workspace):
        started = time.time()
        fate = Path(f"fate-{self.seed}")
        with Path(f"attempts-{self.seed}").open("a") as attempts:
            attempts.write("x")
        if fate.exists():
            getattr(self, fate.read_text())(workspace, fate)
        return {
            "version": VERSION,
            "span": [started, time.time()],
            "parent": os.getppid(),
            "threads": torch.get_num_threads(),
            "env": {k: v for k, v in os.environ.items() if k.startswith(SHOWN)},
        }

    def raises(self, workspace, fate):
        raise ValueError(f"seed {self.seed} is cursed")

    def crashes(self, workspace, fate):
        os._exit(9)

    def never_fits(self, workspace, fate):
        raise torch.OutOfMemoryError("CUDA out of memory")

    def once_out_of_memory(self, workspace, fate):
        fate.unlink()
        self.never_fits(workspace, fate)

    def once_killed(self, workspace, fate):
        fate.unlink()
        os.kill(os.getpid(), signal.SIGKILL)

    def once_killed_with_its_pack(self, workspace, fate):
        fate.unlink()
        os.kill(os.getppid(), signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)

    def waits(self, workspace, fate):
        workspace.record("metrics", {"step": 7})
        Path(f"waiting-{self.seed}").touch()
        while fate.exists():
            workspace.checkpoint(dict)
            time.sleep(0.05)


SHOWN = ("CUDA_", "SLURM_", "TRITON_", "TORCHINDUCTOR_", "PROBE_")


class Gate(Observer):
    """Holds a training at step 4, and after a requeue at step 8, until it is told to stop."""

    def start(self, folder):
        self.name = folder.path.name
        self.attempt = int(os.environ.get("SLURM_RESTART_COUNT", 0))

    def row(self, table, row):
        if table == "metrics" and row["step"] == {0: 4, 1: 8}.get(self.attempt):
            with StopRequest() as stop, subprocess.Popen(["sleep", "300"]) as worker:
                Path(f"held-{self.attempt}-{self.name}").touch()
                while not stop.requested:
                    time.sleep(0.05)
                time.sleep(1.5)  # A slow save must be waited for.
                Path(f"worker-{self.attempt}-{self.name}").write_text(str(worker.poll()))
                worker.kill()
