"""The `local` launcher: one job, which queues the runs over this machine's GPUs or cores."""

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from auditcp.launch.options import LocalOptions, checked
from auditcp.launch.snapshot import python_in
from auditcp.launch.submission import Submission
from auditcp.runs.folder import RunFolder, Spec
from auditcp.runs.lease import holder

JOB = "local"


class Local:
    poll_s = 0.2

    def __init__(self, options: dict[str, object]) -> None:
        self.options = checked(LocalOptions, options)

    def settle(self, device: str, precision: str) -> tuple[str, str]:
        from auditcp.compute.backend import pick_device, pick_precision

        place = pick_device(device)
        return place.type, pick_precision(precision, place)

    def describe(self, specs: Sequence[Spec], device: str) -> str:
        width, gpus = self._places(device)
        where = f"GPU {', '.join(gpus)}" if gpus else "this machine's cores"
        return f"on {where}, {min(width, len(specs))} at a time"

    def submit(self, submission: Submission, specs: Sequence[Spec]) -> None:
        width, gpus = self._places(submission.device)
        submission.jobs[JOB] = [spec.name for spec in specs]
        submission.save()
        command = python_in(submission.snapshot, "auditcp.launch.job")
        with submission.log(JOB).open("ab") as log:
            # In a session of its own, the job outlives the terminal.
            job = subprocess.Popen(
                [*command, str(submission.path), str(width), *gpus],
                cwd=submission.working_directory,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        while job.poll() is None and not holder(RunFolder(submission.path)):
            time.sleep(0.02)

    @staticmethod
    def active_jobs(submissions: Sequence[Submission]) -> dict[tuple[str, str], str]:
        holders = {each.id: holder(RunFolder(each.path)) for each in submissions}
        return {(key, JOB): f"waits its turn on {who.host}" for key, who in holders.items() if who}

    @staticmethod
    def cancel(submission: Submission) -> None:
        if who := holder(RunFolder(submission.path)):
            who.signal(signal.SIGTERM)

    def _places(self, device: str) -> tuple[int, list[str]]:
        """How many runs go at once, and on which GPUs."""
        options = self.options
        width = max(1, (options.cores or usable_cores()) // options.threads_per_run)
        if device != "cuda":
            return width, []
        import torch

        self.settle(device, "float32")  # Refuses if there is no GPU.
        gpus = visible_gpus(torch.cuda.device_count())
        return min(width, len(gpus) * options.runs_per_gpu), gpus


def is_here(submission: Submission) -> bool:
    """Whether the submission's job is alive on this machine."""
    who = holder(RunFolder(submission.path))
    return who is not None and who.local


def visible_gpus(count: int) -> list[str]:
    """The first `count` GPUs of this process, as a child's CUDA_VISIBLE_DEVICES must name them."""
    names = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(count))))
    return [name.strip() for name in names.split(",")[:count] if name.strip()]


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # A container may see more cores than it may use.
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return max(1, min(cores or 1, quota // period))
    return cores or 1
