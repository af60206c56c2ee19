"""`auditcp sync`."""

from collections import Counter
from pathlib import Path

from auditcp.cli.exits import fail
from auditcp.cli.status import runs_under
from auditcp.cli.uploading import uploading


def sync_runs(directory: Path, follow: bool, project: str | None, entity: str | None) -> None:
    runs_under(directory)  # Refuses an empty folder before W&B is asked anything.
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
