"""`logger=wandb`. A second process does the mirroring, so nothing in W&B can hold up the run."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from auditcp.runs.folder import RunFolder
from auditcp.runs.observers import Observer
from auditcp.runs.signals import STOP_SIGNALS, StopRequest
from auditcp.runs.wandb.destination import Destination
from auditcp.runs.wandb.environment import variables
from auditcp.settings import number

LONGEST_WAIT_S = 40
WAIT_AFTER_SIGNAL_S = 1.5


class Message(StrEnum):
    """From the sidecar."""

    NOTE = "note"
    WORTH_WAITING = "worth-waiting"
    """Since the run stopped, the server has answered, or none is needed."""
    FAILED = "failed"
    DONE = "done"


class WandbLogger(Observer):
    """`wait_s` is how long a run that has ended waits for a sign of life from W&B."""

    def __init__(
        self, project: str | None = None, entity: str | None = None, wait_s: float = 3.0
    ) -> None:
        Destination(project, entity)  # Only checked: the sidecar reads them from the run's folder.
        self._wait_s = number("wait_s", wait_s, 0, LONGEST_WAIT_S)
        self._closing = ExitStack()
        self._over = Event()

    def start(self, folder: RunFolder) -> None:
        if os.getenv("WANDB_MODE") == "disabled":
            return
        self._folder = folder
        (folder.path / "wandb").mkdir(exist_ok=True)
        scratch = self._closing.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        self._channel, far_end = socket.socketpair()
        self._closing.enter_context(self._channel)
        with far_end, (folder.path / "wandb" / "sidecar.log").open("wb") as log:
            sidecar = _spawn(folder, Path(scratch), far_end.fileno(), log.fileno())
        self._closing.callback(sidecar.wait)
        self._closing.callback(sidecar.kill)
        self._closing.callback(self._let_finish)
        Thread(target=self._listen, daemon=True).start()

    def close(self) -> None:
        self._closing.close()

    def _let_finish(self) -> None:
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_WR)
        began = time.monotonic()
        with StopRequest() as stop:
            while not self._over.wait(0.05):
                limit_s = min(self._wait_s, WAIT_AFTER_SIGNAL_S) if stop.requested else self._wait_s
                if time.monotonic() - began > limit_s:
                    self._give_up("stopped early" if stop.requested else "no answer in time")

    def _listen(self) -> None:
        with suppress(OSError), self._channel.makefile("rb") as lines:
            for line in lines:
                message, _, text = os.fsdecode(line).rstrip("\n").partition(" ")
                match message:
                    case Message.NOTE if os.getenv("WANDB_SILENT", "").lower() != "true":
                        print("W&B:", text, file=sys.stderr)
                    case Message.WORTH_WAITING:
                        self._wait_s = LONGEST_WAIT_S
                    case Message.FAILED:
                        self._give_up(text)
                    case Message.DONE:
                        self._over.set()
        self._give_up("the process that mirrors the run ended early")

    def _give_up(self, why: str) -> None:
        if not self._over.is_set():
            advice = f"The run's files are intact. To catch up: {sync_command(self._folder)}"
            print(f"W&B: {why}. {advice}", file=sys.stderr)
            self._over.set()


def sync_command(folder: RunFolder) -> str:
    return shlex.join(["auditcp", "sync", str(folder.path.parent)])


def _spawn(folder: RunFolder, scratch: Path, channel: int, log: int) -> subprocess.Popen[bytes]:
    ours = {
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONPATH": os.pathsep.join(sys.path),
        "TMPDIR": str(scratch),
    }
    # Slurm signals every process of a job. The sidecar inherits this mask, so it can finish.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "auditcp.runs.wandb.sidecar", folder.path, str(channel)],
            env=os.environ | variables(scratch) | ours,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[channel],
            start_new_session=True,
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
