"""Stops runs wherever they are. Each gets TERM, on which it saves."""

import signal
import time
from collections.abc import Sequence

from auditcp.launch.launchers import LAUNCHERS
from auditcp.launch.states import LIVE, Status, Survey
from auditcp.launch.submission import LaunchError
from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import holder

PATIENCE_S = 60


def stop_runs(folders: Sequence[RunFolder]) -> list[Status]:
    """Waits for them to save, but not for ever, and returns how they stand."""
    survey = Survey(folders)
    mine = set(folders)
    for submission in survey.active:
        given = (submission.folder(run) for runs in submission.jobs.values() for run in runs)
        if any(folder not in mine and not folder.finished for folder in given):
            raise LaunchError(f"other runs share these jobs; cancel all of {submission.out}")
    for submission in survey.active:
        submission.cancelled_file.touch()
        LAUNCHERS[submission.launcher].cancel(submission)
    for folder in folders:
        if not folder.finished and (who := holder(folder)):
            who.signal(signal.SIGTERM)
    deadline = time.monotonic() + PATIENCE_S
    while True:
        statuses = Survey(folders).statuses()
        if time.monotonic() > deadline or not any(status.state in LIVE for status in statuses):
            return statuses
        time.sleep(0.5)
