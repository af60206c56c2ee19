"""How each run fares, from its own files and from the jobs that were given it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from auditcp.launch.launchers import LAUNCHERS
from auditcp.launch.submission import LaunchError, Submission, run_log, submissions
from auditcp.runs.files import FormatError
from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import holder

STATES = ("finished", "running", "queued", "interrupted", "failed")
LIVE = ("running", "queued")


@dataclass(frozen=True)
class Status:
    folder: RunFolder
    state: str
    why: str = ""
    log: Path | None = None


class Survey:
    """Asks each launcher once about the jobs that were given any unfinished one of `folders`."""

    def __init__(self, folders: Sequence[RunFolder]) -> None:
        self.folders = folders
        self._jobs: dict[Path, list[tuple[Submission, str]]] = {}
        unfinished = {folder.path for folder in folders if not folder.finished}
        concerned = {}
        for out in sorted({path.parent for path in unfinished}):
            for submission in submissions(out):
                for job, runs in submission.jobs.items():
                    for path in unfinished.intersection(out / run for run in runs):
                        self._jobs.setdefault(path, []).append((submission, job))
                        concerned[submission.id] = submission
        self._active = _active_jobs(list(concerned.values()))
        self.active = [concerned[key] for key in sorted({key for key, _ in self._active})]
        """Submissions with a job that has not ended."""

    def statuses(self) -> list[Status]:
        return [self.status(folder) for folder in self.folders]

    def status(self, folder: RunFolder) -> Status:
        try:
            status = None if folder.finished else self._unfinished(folder)
        except FormatError as error:
            status = Status(folder, "failed", str(error))
        # It may have finished while its other files were read.
        return status if status and not folder.finished else Status(folder, "finished")

    def _unfinished(self, folder: RunFolder) -> Status:
        jobs = self._jobs.get(folder.path, [])
        waits = [self._active[each.id, job] for each, job in jobs if (each.id, job) in self._active]
        log = run_log(folder) if run_log(folder).exists() else None
        step = folder.last_step()
        at = "" if step is None else f" at step {step:,}"
        who = holder(folder)
        # A lease outlasts a dead node by a minute, but Slurm knows sooner.
        if who and (who.local or waits or who.job not in [job for _, job in jobs]):
            return Status(folder, "running", f"{who}{at and ','}{at}", log)
        if failure := folder.failure():
            return Status(folder, "failed", failure["cause"], log or folder.failure_file)
        if waits:
            return Status(folder, "queued", waits[-1], log)
        if jobs:
            submission, job = jobs[-1]
            if submission.log(job).exists():
                log = submission.log(job)
                if not (
                    submission.started_file(job).exists() or submission.cancelled_file.exists()
                ):
                    why = f"its job ended before it could start runs: {_last_words(log)}"
                    return Status(folder, "failed", why, log)
        if interruption := folder.interruption():
            return Status(folder, "interrupted", f"stopped by {interruption['cause']}{at}", log)
        why = f"killed{at}; it resumes from its last checkpoint" if at else "not started"
        return Status(folder, "interrupted", why, log)


def tally(statuses: Iterable[Status]) -> str:
    counts = Counter(status.state for status in statuses)
    return ", ".join(f"{counts[state]:,} {state}" for state in STATES if counts[state])


def _active_jobs(concerned: list[Submission]) -> dict[tuple[str, str], str]:
    """What each is doing, by submission and job."""
    active: dict[tuple[str, str], str] = {}
    for name, launcher in LAUNCHERS.items():
        own = [submission for submission in concerned if submission.launcher == name]
        try:
            active |= launcher.active_jobs(own)
        except LaunchError as error:  # They may well be alive, so their runs are left alone.
            active |= {(s.id, job): f"unconfirmed, as {error}" for s in own for job in s.jobs}
    return active


def _last_words(log: Path) -> str:
    lines = log.read_text(errors="replace").splitlines()
    # srun closes every failure with the same line, after the one that has the cause.
    telling = [line for line in lines if line.strip() and "Exited with exit code" not in line]
    return telling[-1] if telling else "its log gives no cause"
