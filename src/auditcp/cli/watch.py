"""Follows submitted runs to their end."""

import time
from collections.abc import Sequence
from pathlib import Path

from auditcp.cli.exits import fail
from auditcp.cli.status import print_statuses
from auditcp.cli.text import command
from auditcp.launch.launchers import LAUNCHERS
from auditcp.launch.local import Local, is_here
from auditcp.launch.states import LIVE, Status, Survey, tally
from auditcp.launch.submission import Submission
from auditcp.runs.folder import RunFolder
from auditcp.runs.signals import StopRequest

LONGEST_PAUSE_S = 30


def watch(submitted: Sequence[Submission], directory: Path) -> None:
    """Fails unless every run finishes. Ctrl-C stops jobs on this machine, but not on Slurm."""
    folders = [submission.folder(run) for submission in submitted for run in submission.runs]
    if all(each.options["detach"] for each in submitted) and not _all_finished(folders):
        print(f"Submitted. To follow it: {command('status', directory)}")
        return
    poll_s = min(LAUNCHERS[submission.launcher].poll_s for submission in submitted)
    with StopRequest() as stop:
        statuses = _follow(folders, poll_s, stop)
        here = [each for each in submitted if is_here(each)]
        if stop.requested:
            for submission in here:
                Local.cancel(submission)
        while any(map(is_here, here)):  # Runs are saving, or their loggers closing.
            time.sleep(0.05)
    if stop.requested:
        cause = stop.received[0]
        if any(status.state in LIVE for status in Survey(folders).statuses()):
            fail(f"the jobs go on; to stop them: {command('cancel', directory)}", 128 + cause)
        fail(f"stopped by {cause.name} and saved; the same command resumes", 128 + cause)
    if left := [status for status in statuses if status.state != "finished"]:
        print_statuses(left)
        fail(f"{tally(left)} of {len(statuses):,}; to go on: {command('resume', directory)}")
    print(f"For tables and figures: {command('report', directory)}")


def _follow(folders: Sequence[RunFolder], poll_s: float, stop: StopRequest) -> list[Status]:
    started, shown = time.monotonic(), ""
    while True:
        survey = Survey(folders)
        statuses = survey.statuses()
        elapsed = time.monotonic() - started
        if (line := tally(statuses)) != shown:
            print(f"{elapsed // 60:4.0f}:{elapsed % 60 // 1:02.0f}  {line}", flush=True)
            shown = line
        if stop.requested or not (survey.active or any(s.state in LIVE for s in statuses)):
            return statuses
        # The longer a sweep takes, the less often its cluster is asked.
        until = time.monotonic() + min(LONGEST_PAUSE_S, poll_s + elapsed / 20)
        while time.monotonic() < until and not stop.requested and not _all_finished(folders):
            time.sleep(0.2)


def _all_finished(folders: Sequence[RunFolder]) -> bool:
    return all(folder.finished for folder in reversed(folders))
