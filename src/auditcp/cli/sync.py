"""`auditcp sync`."""

from collections import Counter
from pathlib import Path

from auditcp.cli.exits import fail
from auditcp.cli.uploading import uploading
from auditcp.runs.folder import find_runs


def sync_runs(directory: Path, follow: bool, project: str | None, entity: str | None) -> None:
    if not find_runs(directory):
        fail(f"there are no runs under {directory}", status=2)
    with uploading(project, entity) as destination:
        from auditcp.runs.wandb.sync import Outcome, Sync

        sync = Sync(directory.resolve(), destination, _say)
        try:
            if follow:
                sync.follow()
            else:
                sync.once()
        except KeyboardInterrupt:
            sync.close()
            fail("stopped; the same command goes on from here", status=130)
    counts = Counter(sync.outcomes.values())
    print("Runs:", ", ".join(f"{counts[kind]:,} {kind}" for kind in Outcome if counts[kind]) + ".")
    if counts[Outcome.NOT_SENT] or counts[Outcome.UNREADABLE]:
        raise SystemExit(1)


def _say(line: str) -> None:
    print(line + "\n", end="", flush=True)  # In one piece, as several threads speak.
