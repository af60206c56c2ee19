"""`auditcp run -m`: plans every run, submits what is missing and waits for it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from auditcp.cli.config import Request
from auditcp.cli.text import plain
from auditcp.cli.watch import watch
from auditcp.launch.changes import changes
from auditcp.launch.imports import lasting_imports
from auditcp.launch.launchers import LAUNCHERS, launcher_of, submit
from auditcp.launch.states import LIVE, Survey
from auditcp.launch.submission import Submission
from auditcp.runs.folder import RunFolder, Spec
from auditcp.settings import SettingError, flag

SAME_THROUGHOUT = ("out", "device", "debug", "dry_run")


def run_sweep(
    launcher_name: str, options: dict[str, Any], requests: Sequence[Request], any_seed: bool
) -> None:
    launcher = LAUNCHERS[launcher_name](options)
    first = requests[0].config
    for key in SAME_THROUGHOUT:
        if any(asked.config[key] != first[key] for asked in requests):
            raise SettingError(key, "must be the same for every run of a sweep")
    with lasting_imports():
        from auditcp.runs.plan import plan

    specs: dict[str, Spec] = {}
    for config, choices, overrides in requests:
        device, precision = launcher.settle(config["device"], config["precision"])
        spec = plan(config | {"device": device, "precision": precision}, choices, overrides)
        specs.setdefault(spec.id, spec)
    if repeats := len(requests) - len(specs):
        print(f"{repeats:,} of {len(requests):,} configs repeat another, and run once.")
    unique = list(specs.values())
    out, names = Path(spec.config["out"]), [spec.name for spec in unique]
    submission = Submission(out, launcher_name, options, device, str(Path.cwd()), names, any_seed)
    dry_run = flag("dry_run", first["dry_run"])
    submit_missing(submission, unique, dry_run)
    if not dry_run:
        watch([submission], out)


def submit_missing(submission: Submission, specs: Sequence[Spec], dry_run: bool) -> None:
    """Says where `specs` stand, and submits those that are neither finished nor under way."""
    missing = count_runs(submission.out, specs)
    if missing:
        how = launcher_of(submission).describe(missing, submission.device)
        print(f"{'Would run' if dry_run else 'Running'} {len(missing):,} {how}.", flush=True)
        if not dry_run:
            submit(submission, specs, missing)


def count_runs(out: Path, specs: Sequence[Spec]) -> list[Spec]:
    """Prints the counts and what changed, and returns the runs that are left to start."""
    folders = [RunFolder(out / spec.name) for spec in specs]
    survey = Survey([folder for folder in folders if folder.spec_file.exists()])
    states = {status.folder.path.name: status.state for status in survey.statuses()}
    counts = Counter(states.values())
    new = [spec for spec in specs if spec.name not in states]
    print(
        f"{len(specs):,} run{'s' * (len(specs) != 1)}: {counts['finished']:,} finished, "
        f"{counts['running'] + counts['queued']:,} queued or running, "
        f"{counts['interrupted'] + counts['failed']:,} resumable, {len(new):,} new."
    )
    for change, count in changes(new, out, {spec.name for spec in specs}).most_common(10):
        print(plain(f"  {count:,} new, as this differs from earlier runs: {change}"))
    return [spec for spec in specs if states.get(spec.name) not in ("finished", *LIVE)]
