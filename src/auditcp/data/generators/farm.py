"""Runs generators side by side in worker processes, and caches what each one gives."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from auditcp.data import cache
from auditcp.data.formats.reading import DataError
from auditcp.data.generators import worker
from auditcp.data.generators.checkout import Generator
from auditcp.data.notices import tell

UNCACHED = (worker.NEEDS, worker.CRASHES, worker.STALLS)
"""Installing a package, or freeing memory or cores, may cure these."""


class Verdict(NamedTuple):
    name: str
    pool: Path
    reason: str | None
    """Why the generator does not pass, if it does not."""
    detail: str
    remarks: list[str]


class Farm(ExitStack):
    """Starts workers only as they are needed, and ends them on leaving."""

    def __init__(self, root: Path, pairs: int, seed: int, task_seconds: float) -> None:
        super().__init__()
        self._root = root
        self._settings = pairs, seed, task_seconds
        code = [*(root / "Framework").rglob("*.py"), *Path(__file__).parent.glob("*.py")]
        self._key = cache.digest_of(code), sys.version_info[:2], np.__version__, self._settings
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._threads = self.enter_context(ThreadPoolExecutor(_cores()))

    def run(self, generators: list[Generator]) -> list[Verdict]:
        return list(self._threads.map(self._verdict, generators))

    def _verdict(self, generator: Generator) -> Verdict:
        key = self._key, generator.name, cache.digest_of([generator.file])
        pool, record = cache.entry(".npz", key), cache.entry(".json", key)
        with suppress(OSError, ValueError):
            verdict = Verdict(generator.name, pool, **json.loads(record.read_bytes()))
            if verdict.reason or pool.exists():
                return verdict
        tell(f"Running generators from {self._root}. What they give is cached.")
        with cache.filling(pool) as temporary:
            job = worker.Job(generator.name, str(generator.file), *self._settings, str(temporary))
            answer = self._ask(job)
        if answer["reason"] not in UNCACHED:
            with cache.filling(record) as temporary:
                temporary.write_text(json.dumps(answer))
        return Verdict(generator.name, pool, **answer)

    def _ask(self, job: worker.Job) -> dict[str, Any]:
        try:
            process = self._idle.get_nowait()
        except Empty:
            process = _Worker(self._root)
            self.callback(process.end)
        answer = process.ask(job)
        self._idle.put(process)
        return answer


class _Worker:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        environment = {
            "PYTHONHASHSEED": "0",  # Generators iterate over sets of strings.
            "PYTHONPATH": os.pathsep.join([str(Path(cache.__file__).parents[2]), *sys.path[1:]]),
            "MPLBACKEND": "Agg",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-m", worker.__name__, str(root)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            bufsize=0,
            env=os.environ | environment,
            start_new_session=True,
        )

    def ask(self, job: worker.Job) -> dict[str, Any]:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(job).encode() + b"\n")
        if line := self._process.stdout.readline():
            return json.loads(line)
        self._errors.seek(0)
        last = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise DataError(f"the generators of {self._root} cannot be run: {last}")

    def end(self) -> None:
        with self._errors, self._process, suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
