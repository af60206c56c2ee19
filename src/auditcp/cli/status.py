"""`auditcp status`."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from auditcp.cli.exits import fail
from auditcp.cli.text import plain
from auditcp.launch.states import STATES, Status, Survey, tally
from auditcp.runs.files import FORMAT, FormatError
from auditcp.runs.folder import RunFolder, find_runs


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
    """A line for each run, with the overrides that not all share. Failures come last."""
    overrides = {status.folder: _overrides(status.folder) for status in statuses}
    uses = Counter(text for texts in overrides.values() for text in set(texts))
    for status in sorted(statuses, key=lambda status: STATES.index(status.state)):
        path = status.folder.path
        name = path.relative_to(root) if root and root != path else path.name
        own = [text for text in overrides[status.folder] if uses[text] < len(statuses)]
        print(plain(f"{status.state:<12}{name}  {' '.join(own)}".rstrip()))
        if status.why:
            print(plain(f"{'':12}{status.why}"))
        if status.log and status.state in ("interrupted", "failed"):
            print(plain(f"{'':12}log: {status.log}"))


def _overrides(folder: RunFolder) -> list[str]:
    try:
        return [text for text in folder.spec().overrides if not text.startswith(("seed=", "out="))]
    except FormatError:
        return []


def _record(status: Status) -> dict[str, object]:
    return {
        "folder": str(status.folder.path),
        "state": status.state,
        "why": status.why,
        "log": status.log and str(status.log),
        "overrides": _overrides(status.folder),
    }
