"""`auditcp cancel`."""

from pathlib import Path

from auditcp.cli.exits import fail
from auditcp.cli.status import print_statuses, runs_under
from auditcp.cli.text import command
from auditcp.launch.resuming import current_runs
from auditcp.launch.states import LIVE, tally
from auditcp.launch.stopping import stop_runs


def cancel_sweep(directory: Path) -> None:
    statuses = stop_runs(runs_under(directory))
    if live := [status for status in statuses if status.state in LIVE]:
        print_statuses(live)
        fail(f"{len(live):,} have not stopped; a run outside Slurm is cancelled on its own machine")
    print(f"Nothing is running: {tally(statuses)}.")
    if left := [status.folder for status in statuses if status.state != "finished"]:
        how = command("resume", directory) if current_runs(left) else "repeat the run's command"
        print(f"To go on: {how}")
