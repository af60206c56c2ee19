"""One writer at a time for a run, without `flock`, on a file system that many machines share.

Whoever creates the next `.lease.N` in the folder holds the run, and touches that file to show
that it lives. The highest number is never removed, so no number is held twice.
"""

import json
import logging
import os
import re
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from auditcp.runs.files import FORMAT

if TYPE_CHECKING:
    from auditcp.runs.folder import RunFolder

log = logging.getLogger(__name__)

BEAT_S = 2.0
EXPIRY_S = 60.0


class Busy(Exception):
    """Another process has the run."""


@dataclass(frozen=True)
class Holder:
    host: str
    pid: int
    """Means nothing here unless `local`."""
    job: str | None = None
    """The Slurm job, as `squeue` prints it: `123`, or `123_4` in an array."""
    restarts: int = 0
    process_table: str | None = None
    started: str | None = None

    @classmethod
    def this_process(cls) -> Self:
        job = os.environ.get("SLURM_JOB_ID")
        if job and "SLURM_ARRAY_JOB_ID" in os.environ:
            job = "{SLURM_ARRAY_JOB_ID}_{SLURM_ARRAY_TASK_ID}".format_map(os.environ)
        restarts = int(os.environ.get("SLURM_RESTART_COUNT", 0))
        pid = os.getpid()
        return cls(socket.gethostname(), pid, job, restarts, _process_table(), _start_time(pid))

    @property
    def local(self) -> bool:
        """Whether `pid` is a live process that this one can see, and still the one that claimed."""
        return self._visible and _start_time(self.pid) == self.started

    def signal(self, number: int) -> bool:
        """Signal the holder if it is `local`, and say whether it was."""
        with suppress(ProcessLookupError):
            if self.local:
                os.kill(self.pid, number)
                return True
        return False

    @property
    def _visible(self) -> bool:
        here = _process_table()
        return here is not None and self.process_table == here and self.started is not None

    def __str__(self) -> str:
        return f"process {self.pid} on {self.host}" + (f", job {self.job}" if self.job else "")


def holder(folder: "RunFolder") -> Holder | None:
    """Who has the run. One that died on another machine counts until its lease expires."""
    claim = _live_claim(folder.path, _newest(folder.path))
    return claim.holder if claim else None


class Lease:
    def __init__(self, folder: Path, entry: "_Entry") -> None:
        self._folder = folder
        self._entry = entry
        self._confirmed_at = 0.0

    def check(self, within_s: float = 0.0) -> None:
        """Raise `Busy` if the run was taken over. An answer `within_s` old is good enough."""
        now = time.time()  # Unlike the monotonic clock, it counts the time spent suspended.
        if not 0 <= now - self._confirmed_at < within_s:
            if _newest(self._folder) != self._entry:
                raise Busy("another process took the run over while this one gave no sign of life")
            self._confirmed_at = now


@contextmanager
def leased(folder: "RunFolder", waiting: Callable[[], None] = lambda: None) -> Iterator[Lease]:
    """Hold the run, or raise `Busy`. `waiting` is called while a silent holder's lease runs out."""
    entry = _claim(folder.path, waiting)
    path = folder.path / entry.name
    ended = threading.Event()
    heart = threading.Thread(target=_beat, args=(path, ended), name="auditcp-lease", daemon=True)
    try:
        heart.start()
        for older in _entries(folder.path):
            if older < entry:
                (folder.path / older.name).unlink(missing_ok=True)
        yield Lease(folder.path, entry)
    finally:
        ended.set()
        _release(folder.path, entry)
        heart.join()


class _Entry(NamedTuple):
    number: int
    released: bool

    @property
    def name(self) -> str:
        return f".lease.{self.number}" + ".released" * self.released


class _Claim(NamedTuple):
    holder: Holder | None
    """None until the new file is filled in."""
    beat_ns: int


def _entries(folder: Path) -> list[_Entry]:
    # Opening a folder makes an NFS client ask the server; a `stat` may be answered from its cache.
    names = os.listdir(folder)  # noqa: PTH208
    found = (re.fullmatch(r"\.lease\.(\d+)(\.released)?", name) for name in names)
    return [_Entry(int(match[1]), bool(match[2])) for match in found if match]


def _newest(folder: Path) -> _Entry:
    with suppress(FileNotFoundError):
        if entries := _entries(folder):
            return max(entries)
    return _Entry(0, released=True)


def _live_claim(folder: Path, entry: _Entry) -> _Claim | None:
    if entry.released:
        return None
    try:
        with (folder / entry.name).open("rb") as file:
            claim = _Claim(_parsed(file.read()), os.fstat(file.fileno()).st_mtime_ns)
    except FileNotFoundError:
        return None
    if claim.holder and claim.holder._visible:
        return claim if claim.holder.local else None
    return claim if _file_system_time(folder) - claim.beat_ns / 1e9 < EXPIRY_S else None


def _parsed(text: bytes) -> Holder | None:
    try:
        content = json.loads(text)
        return Holder(**{field.name: content[field.name] for field in fields(Holder)})
    except (ValueError, KeyError, TypeError):
        return None


def _claim(folder: Path, waiting: Callable[[], None]) -> _Entry:
    me = Holder.this_process()
    first_seen: dict[_Entry, int] = {}
    patient_until = time.monotonic() + 2 * BEAT_S
    while True:
        newest = _newest(folder)
        claim = _live_claim(folder, newest)
        other = claim.holder if claim else None
        requeued = other and me.job and other.job == me.job and other.restarts < me.restarts
        if claim is None or requeued:
            if _create(folder, mine := _Entry(newest.number + 1, released=False), me):
                return mine
            continue
        beating = first_seen.setdefault(newest, claim.beat_ns) != claim.beat_ns
        if beating or (other and other.local):
            raise Busy(f"the run is in progress in {other or 'another process'}")
        if time.monotonic() > patient_until:
            log.warning("%s: its holder is silent; waiting up to %g s", folder.name, EXPIRY_S)
            patient_until = float("inf")
        waiting()
        time.sleep(BEAT_S / 10)


def _create(folder: Path, entry: _Entry, me: Holder) -> bool:
    try:
        file = (folder / entry.name).open("x")
    except FileExistsError:
        return False
    try:
        with file:
            json.dump({"format": FORMAT, **asdict(me)}, file)
    except BaseException:
        _release(folder, entry)
        raise
    # While this process looked away, others may have held this number and moved on.
    if _newest(folder) != entry:
        (folder / entry.name).unlink(missing_ok=True)
        return False
    return True


def _release(folder: Path, entry: _Entry) -> None:
    with suppress(OSError):  # It was taken over, or else it will expire.
        (folder / entry.name).rename(folder / entry._replace(released=True).name)


def _beat(path: Path, ended: threading.Event) -> None:
    while not ended.wait(BEAT_S):
        with suppress(OSError):
            os.utime(path)  # With no time given, a file server stamps its own.


def _file_system_time(folder: Path) -> float:
    try:
        with tempfile.TemporaryFile(dir=folder, prefix=".clock.") as probe:
            return os.fstat(probe.fileno()).st_mtime
    except OSError:  # A reader who may not write there.
        return time.time()


def _process_table() -> str | None:
    """Equal for two processes only if each can look up the other's pid. Linux only."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').readlink()} {os.getuid()}"
    except OSError:
        return None


def _start_time(pid: int) -> str | None:
    """Tells a process from a later one with its pid. None if it has ended."""
    try:
        state, *rest = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    return None if state in b"ZX" else rest[18].decode()
