"""Finds the data under a path, and decides which family each file belongs to."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from auditcp.data.formats.grids import Tray
from auditcp.data.formats.npz import read_npz, unpacked_bytes
from auditcp.data.formats.reading import DataError, Findings, Note, Parsed, Stray, folded, naming
from auditcp.data.formats.tasks import TaskReader, decode, is_pair_list, is_task, is_task_index
from auditcp.data.formats.tgi_csv import CsvTasks

GIB = 2**30
MAX_FILE_BYTES = {".npz": 4 * GIB, ".json": GIB // 4, ".csv": 16 * GIB, ".tsv": 16 * GIB}
MAX_UNPACKED_BYTES = 16 * GIB
MAX_ENTRIES = 200_000
MAX_FOLDERS = 5_000
HIDDEN = (".", "~$", "__MACOSX", "__pycache__")
LOOSE_TASKS = "tasks"
"""The family of the task files at the path itself, whose own name must not affect a run."""

Listing = dict[str, list[int]]
"""The folders and data files at a path. Each file has its size and its two times."""


def listing(path: Path) -> Listing:
    found: Listing = {}
    with naming(path):
        if path.is_dir():
            names = os.listdir(path)  # noqa: PTH208
            if len(names) > MAX_ENTRIES:
                raise ValueError(f"has {len(names):,} entries; the limit is {MAX_ENTRIES:,}")
            entries = [path / name for name in names if not name.startswith(HIDDEN)]
        else:
            entries = [path, *filter(None, [_solutions(path)])]
    for entry in entries:
        with naming(entry):
            if entry.is_dir():
                found[entry.name] = []
            elif entry.suffix.lower() in MAX_FILE_BYTES:
                status = entry.stat()
                found[entry.name] = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return dict(sorted(found.items(), key=lambda item: (folded(item[0]), item[0])))


class Search:
    """A folder that holds data is read alone. In any other, the subfolders are searched.

    A family's name is its path below `root`, for `short_names` to shorten.
    """

    def __init__(self, root: Path, findings: Findings) -> None:
        self.root = root
        self.findings = findings
        self.listings: dict[str, Listing] = {}
        self._base = root if root.is_dir() else root.parent
        self._csv = CsvTasks(findings)
        self._read = 0
        self._bytes = 0

    def families(self) -> Iterator[Parsed]:
        if not self.root.exists():
            raise DataError(f"{self.root} does not exist")
        yield from self._search(self.root, set())
        yield from self._csv.families()
        if not self._read:
            first = "".join(f"; {note.place} {note.what}" for note in self.findings.notes[:1])
            hint = "; unzip it first" if self.root.suffix.lower() == ".zip" else first
            raise DataError(f"{self.root} holds no grids in .npz, .json or .csv files{hint}")

    def _search(self, path: Path, visited: set[Path]) -> Iterator[Parsed]:
        visited.add(path.resolve())
        if len(visited) > MAX_FOLDERS:
            raise DataError(f"{self.root} has over {MAX_FOLDERS:,} folders to search")
        entries = self.listings[str(path)] = listing(path)
        _outwait_timestamps(entries)
        folder, before = path if path.is_dir() else path.parent, self._read
        yield from self._files([folder / name for name, stamp in entries.items() if stamp], folder)
        holds_data = self._read > before
        for below in (folder / name for name, stamp in entries.items() if not stamp):
            if holds_data:
                self._leave_out(below, "lies below a folder that holds data", "folder")
            elif below.resolve() not in visited:
                yield from self._search(below, visited)

    def _files(self, files: list[Path], folder: Path) -> Iterator[Parsed]:
        for file in files:
            self._weigh(file)
        trays: dict[PurePath, Tray] = defaultdict(Tray)
        joined = set(map(_solutions, files))
        for file in (file for file in files if file not in joined):
            suffix, name = file.suffix.lower(), file.relative_to(self._base).with_suffix("")
            try:
                if suffix == ".npz":
                    parsed = read_npz(file, str(name))
                    with naming(file):
                        self.findings.admit(parsed.pairs.size)
                    yield parsed
                elif suffix == ".json":
                    yield from self._json(file, name, trays[folder])
                else:
                    self._csv.read(file)
                self._read += 1
            except Stray as stray:
                self._leave_out(file, str(stray), "file")
        if trays[folder]:
            loose = LOOSE_TASKS if folder == self._base else str(folder.relative_to(self._base))
            yield trays[folder].parsed(loose)

    def _json(self, file: Path, name: PurePath, loose: Tray) -> Iterator[Parsed]:
        content, reader, own = _load(file), TaskReader(file, self.findings), Tray()
        with naming(file):
            if is_task(content):
                reader.task(loose, content)
            elif is_pair_list(content):
                reader.pair_list(own, content)
            elif is_task_index(content):
                reader.task_index(own, content, _load_solutions(file))
                name = name.with_name(re.sub(r"(?i)(?<=[^.])[-_ ]challenges$", "", name.name))
            elif isinstance(content, list) and any(map(is_task, content)):
                for index, task in enumerate(content):
                    reader.task(own, task, f"[{index}]")
            else:
                raise Stray("holds neither a task nor a list of pairs")
        reader.close()
        if own:
            yield own.parsed(str(name))

    def _weigh(self, file: Path) -> None:
        if not file.is_file():
            raise DataError(f"{file} is not an ordinary file")
        suffix = file.suffix.lower()
        size = unpacked_bytes(file) if suffix == ".npz" else file.stat().st_size
        self._bytes += size
        for path, amount, limit in (
            (file, size, MAX_FILE_BYTES[suffix]),
            (self.root, self._bytes, MAX_UNPACKED_BYTES),
        ):
            if amount > limit:
                found = f"{amount / GIB:.2f} GiB unpacked"
                raise DataError(f"{path} comes to {found}; the limit is {limit / GIB:g} GiB")

    def _leave_out(self, path: Path, why: str, kind: str) -> None:
        self.findings.notes.append(Note(str(path), why, 1, kind))


def _outwait_timestamps(entries: Listing) -> None:
    """An edit within the clock tick of the last one would leave a file's times as they are."""
    changed = max((stamp[-1] for stamp in entries.values() if stamp), default=0)
    tick = 0.01 if changed % 10**9 else 2
    time.sleep(min(tick, max(0, changed / 10**9 + tick - time.time())))


def _load(file: Path) -> Any:
    with naming(file):
        return decode(file.read_bytes())


def _solutions(file: Path) -> Path | None:
    """The file that Kaggle keeps a file's test outputs in."""
    wanted = re.sub(r"(.*)challenges(?=.*\.json$)", r"\1solutions", folded(file.name))
    if wanted == folded(file.name):
        return None
    return next((each for each in file.parent.iterdir() if folded(each.name) == wanted), None)


def _load_solutions(challenges: Path) -> dict[str, Any]:
    if (file := _solutions(challenges)) is None:
        return {}
    if not isinstance(solutions := _load(file), dict):
        raise DataError(f"{file} must map each task's id to a list of grids")
    return solutions
