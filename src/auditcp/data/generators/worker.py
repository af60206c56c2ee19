"""The process that imports a checkout, and forks once for each generator that it is sent.

It reads a `Job` from each line of standard input, and answers with a line of JSON.
"""

import importlib
import importlib.util
import json
import os
import signal
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from auditcp.data.formats.npz import write_npz
from auditcp.data.generators.checkout import BASE_MODULE
from auditcp.data.generators.rules import FAILS, Drawer, Unfit

HANGS, STALLS, SLOW = "hangs", "stalls", "is too slow"
CRASHES, NEEDS = "crashes", "cannot be imported"
WAITING = 30
"""The limits count CPU time, so that load decides nothing. The clock may run so much longer."""


class Job(NamedTuple):
    name: str
    file: str
    pairs: int
    seed: int
    task_seconds: float
    pool: str
    """Where the pairs go."""

    @property
    def total_seconds(self) -> float:
        return self.task_seconds * (5 + self.pairs / 100)


def serve(root: str) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    sys.path.insert(0, root)
    base = importlib.import_module(BASE_MODULE).ARCTaskGenerator
    for library in Path(root, "Framework").glob("*_library.py"):
        with suppress(Exception):  # It fails again, and is reported, where it is needed.
            importlib.import_module(f"Framework.{library.stem}")
    for line in sys.stdin:
        print(json.dumps(_in_a_fork(Job(*json.loads(line)), base)), file=answers)


def _in_a_fork(job: Job, base: type) -> dict[str, Any]:
    with tempfile.TemporaryFile("w+") as answer, tempfile.TemporaryFile() as printed:
        if not (child := os.fork()):
            try:
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(printed.fileno(), 1)
                os.dup2(printed.fileno(), 2)
                _answer(job, base, answer)
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        answer.seek(0)
        if status == -signal.SIGPROF:
            return _unfit(HANGS, f"one task took over {job.task_seconds:g} s")
        if status == -signal.SIGALRM:
            return _unfit(STALLS, f"one task waited for {job.task_seconds * WAITING:g} s")
        if status or not (text := answer.read()):
            return _unfit(CRASHES, f"its process ended with status {status}")
        verdict = json.loads(text)
        printed.seek(0)
        if said := printed.read(4096).decode(errors="replace").strip():
            verdict["remarks"].append(f"prints {said.splitlines()[0][:80]!r}")
        return verdict


def _answer(job: Job, base: type, answer: IO[str]) -> None:
    try:
        _tick(job)
        drawer = Drawer(_generator_class(job, base), job.name, job.seed, partial(_tick, job))
        tray, remarks = drawer.harvest(job.pairs)
        _alarm(0)
        _, pairs, tasks = tray.parsed(job.name)
        with Path(job.pool).open("wb") as file:
            write_npz(file, pairs, tasks)
        verdict = {"reason": None, "detail": "", "remarks": remarks}
    except Unfit as unfit:
        verdict = _unfit(unfit.reason, unfit.detail)
    except SystemExit as stop:
        verdict = _unfit(FAILS, f"it exits with {stop.code!r}")
    sys.stdout.flush()
    json.dump(verdict, answer)
    answer.flush()


def _unfit(reason: str, detail: str) -> dict[str, Any]:
    return {"reason": reason, "detail": detail, "remarks": []}


def _tick(job: Job) -> None:
    if time.process_time() > job.total_seconds:
        raise Unfit(SLOW, f"it took over {job.total_seconds:.3g} s")
    _alarm(job.task_seconds)


def _alarm(seconds: float) -> None:
    """With no handler these signals end the process, which no `except` and no C loop can stop."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * WAITING)


def _generator_class(job: Job, base: type) -> type:
    spec = importlib.util.spec_from_file_location("generator", job.file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        reason = NEEDS if isinstance(error, ImportError) else FAILS
        raise Unfit(reason, f"{type(error).__name__}: {error}"[:160]) from error
    found = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, base) and value.__module__ == spec.name
    }
    if len(found) != 1:
        raise Unfit(FAILS, f"it defines {len(found)} generators, not one")
    return found.pop()


if __name__ == "__main__":
    serve(sys.argv[1])
