"""Several runs at once: one parent pays for imports and shared data, and forks for each run.

The parent starts neither CUDA nor OpenMP's threads, since they do not survive a fork.
"""

import gc
import importlib
import multiprocessing
import os
import signal
import socket
import sys
import threading
import traceback
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import torch

from auditcp.launch.submission import configuration, run_log
from auditcp.runs.build import factory
from auditcp.runs.code import digests
from auditcp.runs.execute import execute
from auditcp.runs.files import write_json
from auditcp.runs.folder import RunFolder
from auditcp.runs.identity import targets
from auditcp.runs.lease import Busy
from auditcp.runs.signals import STOP_SIGNALS, Interrupted, StopRequest

POLL_S = 0.2
MEMORY_WORDS = ("out of memory", "can't allocate memory", "alloc_failed")


class Ending(IntEnum):
    """A child's exit status."""

    FINISHED = 0
    FAILED = 1
    BUSY = 71
    OUT_OF_MEMORY = 72
    STOPPED = 73


@dataclass
class _Child:
    folder: RunFolder
    configuration: str
    gpu: str | None
    process: BaseProcess
    crowd: int = 1
    """The most runs that have been going at once in its time."""


class Pack:
    def __init__(
        self, folders: Sequence[RunFolder], width: int, threads: int, gpus: Sequence[str] = ()
    ) -> None:
        """`width` runs go at once, spread evenly over `gpus`, which are as CUDA names them."""
        self.failed: list[RunFolder] = []
        self._waiting = deque(folder for folder in folders if not folder.finished)
        self._width = width
        self._threads = threads
        self._gpus = gpus
        self._running: list[_Child] = []
        self._narrowed: dict[str, int] = {}

    def run(self, stop: StopRequest) -> None:
        """Returns when every run has had its turn, or has saved after a stop signal."""
        os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = str(self._threads)  # Read on import.
        if self._gpus:
            importlib.import_module("torch._dynamo")  # Every run would, to compile.
        told = False
        while self._running or (self._waiting and not stop.requested):
            while self._waiting and not stop.requested and self._start_next():
                pass
            if stop.requested and not told:
                told = True
                self._pass_on(stop.received[0])
            wait([child.process.sentinel for child in self._running], POLL_S)
            for child in [child for child in self._running if not child.process.is_alive()]:
                self._running.remove(child)
                self._settle(child, stop)

    def _pass_on(self, cause: signal.Signals) -> None:
        # A run that has had a Ctrl-C of its own would take this one for "stop without saving".
        number = signal.SIGTERM if cause == signal.SIGINT else cause
        for child in self._running:
            if child.process.is_alive() and child.process.pid:
                os.kill(child.process.pid, number)

    def _start_next(self) -> bool:
        if len(self._running) >= self._width:
            return False
        folder = self._waiting[0]
        kind = _prepare(folder)
        kinds = [kind, *(child.configuration for child in self._running)]
        if len(kinds) > min(self._narrowed.get(each, self._width) for each in kinds):
            return False
        self._waiting.popleft()
        gpu = min(self._gpus, key=[child.gpu for child in self._running].count, default=None)
        process = multiprocessing.get_context("fork").Process(
            target=_in_child, args=(folder, gpu, self._threads)
        )
        gc.freeze()  # Else each child's collector walks, and so copies, all that was imported.
        # Python forgets a signal that arrives between a fork and the child's first instruction.
        unblocked = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        process.start()
        signal.pthread_sigmask(signal.SIG_SETMASK, unblocked)
        self._running.append(_Child(folder, kind, gpu, process))
        for child in self._running:
            child.crowd = max(child.crowd, len(self._running))
        _say(folder, "started" + (f" on GPU {gpu}" if gpu else ""))
        return True

    def _settle(self, child: _Child, stop: StopRequest) -> None:
        folder, status = child.folder, child.process.exitcode or 0
        child.process.close()
        if folder.finished:
            _say(folder, "finished")
        elif status == Ending.BUSY:
            _say(folder, "is left to the process that has it")
        elif status == Ending.STOPPED or (stop.requested and status < 0):
            _say(folder, "stopped")
        # The kernel ends a process that it has no memory for with KILL.
        elif status in (Ending.OUT_OF_MEMORY, -signal.SIGKILL) and child.crowd > 1:
            earlier = self._narrowed.get(child.configuration, self._width)
            self._narrowed[child.configuration] = narrower = min(earlier, child.crowd // 2)
            folder.failure_file.unlink(missing_ok=True)
            self._waiting.appendleft(folder)
            _say(folder, f"ran out of memory or was killed; it resumes, {narrower} at a time")
        else:
            self.failed.append(folder)
            _say(folder, f"failed: {_cause(folder, status)} (see {run_log(folder)})")


def _prepare(folder: RunFolder) -> str:
    """Fill the caches that children inherit, and return the run's configuration."""
    with suppress(Exception):  # The run meets the same error, and reports it as its own.
        spec = folder.spec()
        digests(targets(spec.identity["settings"]))
        if "data" in spec.identity["settings"]:
            factory("data", spec.config["data"])()
        return configuration(spec)
    return folder.path.name


def _in_child(folder: RunFolder, gpu: str | None, threads: int) -> None:
    with run_log(folder).open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    _shield_helpers()
    os.environ["CUDA_VISIBLE_DEVICES"] = gpu or ""
    torch.set_num_threads(threads)
    _say(folder, f"starts in process {os.getpid()} on {socket.gethostname()}")
    sys.exit(_ending(folder))


def _shield_helpers() -> None:
    """Slurm sends USR2 to every process of a job, and it would kill a run's workers or compiler.

    They inherit this thread's mask, which blocks it, while an idle thread takes it for the run.
    """
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=threading.Event().wait, name="auditcp-signals", daemon=True).start()
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])


def _ending(folder: RunFolder) -> Ending:
    try:
        execute(folder)
    except Busy as error:
        _say(folder, str(error))
        return Ending.BUSY
    except (Interrupted, KeyboardInterrupt):
        _say(folder, "saved and stopped")
        return Ending.STOPPED
    except Exception as error:
        traceback.print_exc()
        said_so = any(words in str(error).lower() for words in MEMORY_WORDS)
        return Ending.OUT_OF_MEMORY if said_so or isinstance(error, MemoryError) else Ending.FAILED
    _say(folder, "finished")
    return Ending.FINISHED


def _cause(folder: RunFolder, status: int) -> str:
    """As the run recorded it. For a run that could not, it is recorded here."""
    if failure := folder.failure():
        return failure["cause"]
    cause = f"its process exited with status {status}"
    if status < 0:
        hint = ", probably for want of memory" if status == -signal.SIGKILL else ""
        cause = f"its process was killed by signal {-status} ({signal.strsignal(-status)}){hint}"
    with suppress(OSError):
        write_json(folder.failure_file, {"cause": cause, "traceback": ""})
    return cause


def _say(folder: RunFolder, news: str) -> None:
    with suppress(OSError):  # A full disk must not take the other runs' parent down.
        os.write(1, f"{datetime.now():%F %T} {folder.path.name} {news}\n".encode())
