"""`auditcp status`."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditcp.cli.exits import fail
from auditcp.cli.text import plain
from auditcp.launch.states import STATES, Status, Survey, tally
from auditcp.ranges import seed_ranges
from auditcp.runs.files import FORMAT, FormatError
from auditcp.runs.folder import RunFolder, find_runs, run_id


class _Run(NamedTuple):
    status: Status
    seed: int
    configuration: str
    overrides: list[str]


def show_status(directory: Path, as_json: bool) -> None:
    statuses = Survey(runs_under(directory)).statuses()
    if as_json:
        print(json.dumps({"format": FORMAT, "runs": list(map(_record, statuses))}, indent=1))
    else:
        print_statuses(statuses, directory.resolve())
        print(f"{len(statuses):,} in all: {tally(statuses)}.")


def runs_under(directory: Path) -> list[RunFolder]:
    return find_runs(directory.resolve()) or fail(f"there are no runs under {directory}", status=2)


def print_statuses(statuses: Sequence[Status], root: Path | None = None) -> None:
    """Seeds that stand alike share a line, with the overrides that not all runs have."""
    alike: dict[object, list[_Run]] = {}
    for run in sorted(map(_read, statuses), key=lambda run: run.seed):
        status = run.status
        key = status.state, status.why, status.folder.path.parent, run.configuration
        alike.setdefault(key, []).append(run)
    uses = Counter(text for runs in alike.values() for text in set(runs[0].overrides))
    # After an edit to the code, one command has two configurations.
    commands = {runs[0].configuration: tuple(runs[0].overrides) for runs in alike.values()}
    namesakes = Counter(commands.values())
    for runs in sorted(alike.values(), key=_failures_last):
        first = runs[0].status
        path = first.folder.path
        name = str(path.relative_to(root) if root and root != path else path.name)
        if runs[1:]:
            name = f"{name.rpartition('-seed')[0]}, seeds {seed_ranges(run.seed for run in runs)}"
            if namesakes[commands[runs[0].configuration]] > 1:
                name += f" (as {path.name})"
        own = [text for text in runs[0].overrides if uses[text] < len(alike)]
        print(plain(f"{first.state:<12}{name}  {' '.join(own)}".rstrip()))
        if first.why:
            print(plain(f"{'':12}{first.why}"))
        if first.log and first.state in ("interrupted", "failed"):
            whose = f" of seed {runs[0].seed}" if runs[1:] else ""
            print(plain(f"{'':12}log{whose}: {first.log}"))


def _read(status: Status) -> _Run:
    try:
        spec = status.folder.spec()
    except FormatError:
        return _Run(status, 0, status.folder.path.name, [])
    overrides = [text for text in spec.overrides if not text.startswith(("seed=", "out="))]
    return _Run(status, spec.config["seed"], run_id(spec.unseeded), overrides)


def _failures_last(runs: list[_Run]) -> tuple[int, Path, list[str]]:
    status = runs[0].status
    return STATES.index(status.state), status.folder.path.parent, runs[0].overrides


def _record(status: Status) -> dict[str, object]:
    return {
        "folder": str(status.folder.path),
        "state": status.state,
        "why": status.why,
        "log": status.log and str(status.log),
        "overrides": _read(status).overrides,
    }
