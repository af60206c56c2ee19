"""Runs in processes of their own, which can be killed or frozen at an exact point."""

import multiprocessing
import os
import signal
import socket
import sys
from contextlib import contextmanager
from pathlib import Path

from auditcp.runs import lease
from auditcp.runs.execute import execute
from auditcp.runs.signals import Interrupted

BUSY = 75
TRACED = {
    *("execute.py", "workspace.py", "checkpoints.py", "tables.py", "files.py", "lease.py"),
    *("loop.py", "train.py"),
}

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["pytest", __name__, "tests.runs.warm"])


class Tripwire:
    """Signals its own process `lines` lines of the run's code after a call of `function`."""

    def __init__(self, number, function, call=1, lines=0):
        self.number, self.function, self.calls, self.lines = number, function, call, lines

    def __call__(self, frame, event, argument):
        code = frame.f_code
        if os.path.basename(code.co_filename) not in TRACED:  # noqa: PTH119
            return None
        if event == "call" and code.co_qualname == self.function:
            self.calls -= 1
        elif event == "line" and self.calls <= 0:
            self.lines -= 1
            if self.lines < 0:
                sys.settrace(None)
                os.kill(os.getpid(), self.number)
        return self


def _attempt(folder, tripwire, host, barrier):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if host:
        socket.gethostname = lambda: host
    else:
        lease.EXPIRY_S = 0  # A kill can leave a lease that is not filled in yet.
    lease.BEAT_S = 0.05
    if barrier:
        barrier.wait()
    sys.settrace(tripwire)
    try:
        execute(folder)
    except Interrupted as stop:
        sys.exit(128 + stop.cause)
    except lease.Busy:
        sys.exit(BUSY)


@contextmanager
def child(folder, tripwire=None, host=None, barrier=None):
    """`host` makes it look like a process on another machine."""
    process = PROCESSES.Process(target=_attempt, args=(folder, tripwire, host, barrier))
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def status(process):
    process.join(120)
    return process.exitcode


def is_frozen(process):
    return Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"
