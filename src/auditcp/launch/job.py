"""What a job does, from inside the snapshot. `python -m` starts the local launcher's job."""

import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from auditcp.launch import local
from auditcp.launch.imports import lasting_imports
from auditcp.launch.submission import Submission, submissions
from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import leased
from auditcp.runs.signals import StopRequest

CACHES = ("TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR", "CUDA_CACHE_PATH")


def local_job(path: str, width: str, *gpus: str) -> None:
    submission = Submission.load(Path(path))
    with StopRequest() as stop, leased(RunFolder(submission.path)):
        # Jobs of one sweep take turns, or they would oversubscribe the machine.
        for earlier in submissions(submission.out):
            while earlier.id < submission.id and local.is_here(earlier) and not stop.requested:
                time.sleep(0.5)
        runs = submission.jobs[local.JOB]
        status = _run_pack(submission, local.JOB, runs, int(width), list(gpus), stop)
    sys.exit(status)


def slurm_job(path: str, runs: list[str], width: int) -> None:
    """Leaves `JOB.again` behind if the batch script is to requeue the job, saying why."""
    import submitit

    submission = Submission.load(Path(path))
    job = submitit.JobEnvironment().job_id
    again, history = (submission.path / f"{job}.{suffix}" for suffix in ("again", "requeues"))
    with StopRequest() as stop:
        _keep_caches_on_this_node(submission.options["cache_dir"])
        kills = history.read_text().split().count("killed") if history.exists() else 0
        width = max(1, min(width, len(runs)) >> kills)
        # Some sites kill all of a job's processes when it runs out of memory, this one included.
        if width > 1:
            again.write_text("killed\n")
        try:
            status = _run_pack(submission, job, runs, width, _allotted_gpus(submission), stop)
        finally:
            again.unlink(missing_ok=True)
        if status == 128 + signal.SIGUSR2:
            again.write_text("timeout\n")
    if status:
        sys.exit(status)


def _run_pack(
    submission: Submission,
    job: str,
    runs: list[str],
    width: int,
    gpus: list[str],
    stop: StopRequest,
) -> int:
    """The job's exit status."""
    # Asking CUDA itself whether there is a GPU would leave it unusable after a fork.
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
    with lasting_imports():
        from auditcp.launch.pack import Pack

    submission.started_file(job).touch()
    folders = [submission.folder(run) for run in runs]
    pack = Pack(folders, width, submission.options["threads_per_run"], gpus)
    pack.run(stop)
    if stop.requested and any(not f.finished and f not in pack.failed for f in folders):
        return 128 + stop.received[0]
    return 1 if pack.failed else 0


def _allotted_gpus(submission: Submission) -> list[str]:
    if submission.device != "cuda":
        return []
    return local.visible_gpus(submission.options["gpus_per_node"])


def _keep_caches_on_this_node(chosen: str | None) -> None:
    """Compilers' locks and many small files fare badly on a shared file system."""
    root = Path(os.path.expandvars(chosen or os.environ.get("SLURM_TMPDIR", "/tmp")))
    cache = root / f"auditcp-cache-{os.getuid()}"
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    if cache.lstat().st_uid != os.getuid():  # Code is loaded from here.
        cache = Path(tempfile.mkdtemp(prefix="auditcp-cache-", dir=root))
    os.environ.update({name: str(cache / name.partition("_")[0].lower()) for name in CACHES})


if __name__ == "__main__":
    local_job(*sys.argv[1:])
