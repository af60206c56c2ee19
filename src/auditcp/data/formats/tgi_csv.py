"""ARC-TGI's CSV, read a row at a time as it runs to gigabytes. `code` is never looked at."""

import csv
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from auditcp.data.formats.grids import Tray
from auditcp.data.formats.reading import Findings, Note, Parsed, Stray, folded, naming
from auditcp.data.formats.tasks import TaskReader, decode

MAX_CELL = 2**24
HEADER_WITHIN = 50  # Lines.
NAME, TASK, VARIABLES = "generatorname", "data", "taskvariables"


class CsvTasks:
    """A family for each generator, over all the files, with each task once."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._spellings: dict[str, str] = {}
        self._trays: dict[str, Tray] = defaultdict(Tray)
        self._variables: dict[str, set[str]] = defaultdict(set)
        self._seen: set[tuple[str, bytes]] = set()

    def read(self, path: Path) -> None:
        reader, repeats = TaskReader(path, self._findings), 0
        with (
            naming(path),
            path.open(encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
        ):
            for row, cells in _rows(file):
                with naming(f"{path}, row {row}"):
                    name, text = _family_name(cells.get(NAME, "")), cells.get(TASK, "")
                    name = self._spellings.setdefault(folded(name), name)
                    key = name, hashlib.sha256(text.encode()).digest()
                    if key in self._seen:
                        repeats += 1
                        continue
                    self._seen.add(key)
                    self._variables[name].add(cells.get(VARIABLES, ""))
                    reader.task(self._trays[name], _task(text), TASK)
        reader.close()
        if repeats:
            self._findings.notes.append(Note(str(path), "already read", repeats, "task"))

    def families(self) -> Iterator[Parsed]:
        for name in list(self._trays):
            if (settings := len(self._variables[name])) > 1:
                what = f"has {settings:,} settings of task_variables, so its rule may vary"
                self._findings.notes.append(Note(name, what, 0, "family"))
            yield self._trays.pop(name).parsed(name)


def _task(cell: str) -> object:
    try:
        return decode(cell)
    except ValueError as error:
        raise ValueError(f"{TASK} {error}") from None


def _family_name(cell: str) -> str:
    if not re.fullmatch(r"[^./\\\0][^/\\\0]{0,199}", cell):
        raise ValueError(f"generator_name must be fit to name a file, not {cell[:40]!r}")
    return cell


def _rows(file: IO[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each with its number in a spreadsheet."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    row, separator, columns = _header(file)
    try:
        for cells in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True):
            row += 1
            if any(map(str.strip, cells)):
                yield row, dict(zip(columns, map(str.strip, cells), strict=False))
    except csv.Error as error:
        raise ValueError(f"row {row + 1} is cut short or has a stray quote ({error})") from None


def _header(file: IO[str]) -> tuple[int, str, list[str]]:
    for row, line in enumerate(islice(iter(lambda: file.readline(2**16), ""), HEADER_WITHIN), 1):
        if "generator" in line.replace("\0", "").lower() and "\0" in line:
            raise ValueError("is not UTF-8 text; save it as CSV (UTF-8)")
        for separator in ",;\t|":
            columns = [re.sub(r"[\W_]", "", cell).lower() for cell in line.split(separator)]
            if {NAME, TASK} <= set(columns):
                if columns.count(NAME) + columns.count(TASK) > 2:
                    raise ValueError(f"row {row} names generator_name or data twice")
                return row, separator, columns
    raise Stray("has no columns named generator_name and data")
