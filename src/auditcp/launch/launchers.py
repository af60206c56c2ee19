"""The launchers by name, and what is done alike for both."""

from collections.abc import Sequence

from auditcp.launch.local import Local
from auditcp.launch.slurm import Slurm
from auditcp.launch.snapshot import take_snapshot
from auditcp.launch.submission import LaunchError, Submission, configuration
from auditcp.runs.folder import Spec

Launcher = Local | Slurm
LAUNCHERS: dict[str, type[Launcher]] = {"local": Local, "slurm": Slurm}


def launcher_of(submission: Submission) -> Launcher:
    return LAUNCHERS[submission.launcher](submission.options)


def submit(submission: Submission, specs: Sequence[Spec], missing: Sequence[Spec]) -> None:
    """Start the `missing` ones of `specs`, from the submission's snapshot or else a new one."""
    # Runs of one configuration go together, as they share compiled kernels and data.
    groups: dict[str, list[Spec]] = {}
    for spec in missing:
        groups.setdefault(configuration(spec), []).append(spec)
    try:
        if not submission.code:
            from auditcp.runs.identity import targets

            named = set(targets([spec.config for spec in specs]))
            submission.code = take_snapshot(submission.snapshot, named).name
        for spec in missing:
            folder = submission.folder(spec.name)
            folder.create(spec)
            for record in (folder.failure_file, folder.disk_full_file):
                record.unlink(missing_ok=True)
        launcher_of(submission).submit(submission, [s for group in groups.values() for s in group])
    except OSError as error:
        raise LaunchError(f"cannot submit to {submission.out}: {error}") from error
