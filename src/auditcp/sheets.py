"""Named columns from a CSV file, as people save them."""

import csv
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from auditcp.settings import SettingError

MAX_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
HEADER_WITHIN = 50  # Lines.
BATCH = 2**16  # Characters.

# Each separator, with the decimal mark that usually goes with it. A file of one column gets the
# first, so that its decimal commas do not split it.
_USUAL_MARK = {"\t": ".", ",": ".", ";": ",", "|": "."}
_SUMMARY = re.compile(r"\s*((grand )?totals?|sum|mean|average):?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """Columns under the names they were asked for by, and each entry's row in the file."""

    path: Path
    numbers: dict[str, np.ndarray]
    texts: dict[str, list[str]]
    rows: np.ndarray

    def error(self, index: int, problem: str) -> SettingError:
        """An error about entry `index`, which names the row that a spreadsheet shows it in."""
        return _row_error(self.path, self.rows[index], problem)


@dataclass(frozen=True)
class _Header:
    row: int
    separator: str
    cells: list[str]

    def positions(self, name: str) -> list[int]:
        exact = [i for i, cell in enumerate(self.cells) if cell == name]
        return exact or [i for i, cell in enumerate(self.cells) if _key(cell) == _key(name)]


def read_sheet(path: Path, numbers: Sequence[str], texts: Sequence[str] = ()) -> Sheet:
    """The finite `numbers` columns, all required, and those of `texts` that the file has.

    Whatever is wrong with the file raises a `SettingError` that names it.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SettingError(str(path), f"is over the limit of {MAX_BYTES:,} bytes")
        with path.open(encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            top = list(islice(file, HEADER_WITHIN))
            header = _find_header(path, top, numbers)
            positions = _locate(path, header, [*numbers, *texts])
            cells, rows = _read_cells(path, chain(top[header.row :], file), header, positions)
    except OSError as error:
        raise SettingError(str(path), error.strerror or str(error)) from None
    values = _read_numbers(path, {name: cells[name] for name in numbers}, rows, header.separator)
    found = {name: [cell.strip() for cell in cells[name]] for name in texts if name in cells}
    return Sheet(path, values, found, rows)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _row_error(path: Path, row: int, problem: str) -> SettingError:
    return SettingError(f"{path}, row {row}", problem)


def _find_header(path: Path, lines: list[str], names: Sequence[str]) -> _Header:
    """The line and separator that give the most of `names`, and then the most cells."""
    if not "".join(lines).strip():
        raise SettingError(str(path), "is empty")
    if "\0" in "".join(lines):
        raise SettingError(str(path), "is not UTF-8 text; save it as CSV (UTF-8)")
    csv.field_size_limit(MAX_BYTES)  # Other columns may hold whole documents.
    readings = [
        _Header(row, separator, [cell.strip() for cell in cells])
        for row, line in enumerate(lines, start=1)
        for separator in _USUAL_MARK
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
    ]

    def merit(header: _Header) -> tuple[int, int]:
        labels = sum(not re.fullmatch(r"[-+\d.,eE]*", cell) for cell in header.cells)
        return sum(bool(header.positions(name)) for name in names), labels

    header = max(readings, key=merit)
    for name in names:
        if not header.positions(name):
            listed = ", ".join(repr(cell[:40]) for cell in header.cells[:20])
            raise SettingError(str(path), f"has no column {name!r}; row {header.row} has {listed}")
    return header


def _locate(path: Path, header: _Header, names: Sequence[str]) -> dict[str, int]:
    found = {name: header.positions(name) for name in names}
    for name, positions in found.items():
        if len(positions) > 1:
            raise _row_error(path, header.row, f"{len(positions)} columns are named {name!r}")
    return {name: positions[0] for name, positions in found.items() if positions}


def _read_cells(
    path: Path, lines: Iterable[str], header: _Header, positions: dict[str, int]
) -> tuple[dict[str, list[str]], np.ndarray]:
    columns: dict[str, list[str]] = {name: [] for name in positions}
    takers = [(columns[name].append, position) for name, position in positions.items()]
    width = max(i for i, cell in enumerate(header.cells, start=1) if cell)
    probe = next(iter(positions.values()))
    rows, row, last = array("q"), header.row, [""]
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    try:
        for row, cells in enumerate(islice(reader, MAX_ROWS), start=header.row + 1):
            if len(cells) != width or not cells[probe].strip():
                if not "".join(cells).strip():
                    continue
                if "".join(cells[width:]).strip():
                    problem = f"has {len(cells)} cells under {width} column names"
                    raise _row_error(path, row, f"{problem}; quote cells that hold the separator")
                cells += [""] * (width - len(cells))
            for take, position in takers:
                take(cells[position])
            rows.append(row)
            last = cells
        if next(reader, None) is not None:
            raise SettingError(str(path), f"is over the limit of {MAX_ROWS:,} rows")
    except csv.Error as error:
        raise _row_error(path, row + 1, f"has a stray quotation mark ({error})") from None
    if not rows:
        raise SettingError(str(path), "has no rows under its header")
    if _SUMMARY.fullmatch(last[0]):
        raise _row_error(path, rows[-1], f"{last[0]!r} looks like a summary row; delete it")
    return columns, np.asarray(rows)


def _read_numbers(
    path: Path, columns: dict[str, list[str]], rows: np.ndarray, separator: str
) -> dict[str, np.ndarray]:
    """All columns share one decimal mark: the one under which every cell is a number."""
    cells = list(chain.from_iterable(columns.values()))
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", " ") for cell in cells)

    def error(index: int, problem: str) -> SettingError:
        column, entry = divmod(index, len(rows))
        cell = cells[index].strip()
        shown = f"is {cell[:40]!r}, {problem}" if cell else "is empty"
        return _row_error(path, rows[entry], f"{list(columns)[column]!r} {shown}")

    usual = _USUAL_MARK[separator]
    values = _leading_numbers(text, usual)
    if len(values) < len(cells) or usual not in text:
        other = _leading_numbers(text, "," if usual == "." else ".")
        if len(values) == len(other) == len(cells) and (values != other).any():
            index = int(np.argmax(values != other))
            either = f"which may be {other[index]:g} or {values[index]:g}"
            raise error(index, f"{either}; write decimals with {usual!r}, and group no digits")
        values = max(values, other, key=len)
    if len(values) < len(cells):
        mixed = any(len(_leading_numbers(cells[len(values)], mark)) for mark in ".,")
        problem = "but other cells use the other decimal mark" if mixed else "not a finite number"
        raise error(len(values), problem)
    return dict(zip(columns, values.reshape(len(columns), -1), strict=True))


def _leading_numbers(text: str, mark: str) -> np.ndarray:
    """The lines of `text` as numbers with this decimal mark, up to the first that is not one."""
    grouping = ("," if mark == "." else ".") + " '\u2019\u00a0\u202f"
    if any(character in text for character in grouping):
        grouped = rf"(?m)^[-+\u2212]?[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+(?!\d)"
        text = re.sub(grouped, lambda match: re.sub(f"[{grouping}]", "", match[0]), text)
    if "%" in text:
        text = re.sub(r"[^\S\n]?%", "e-2", text)
    if mark == ",":
        text = text.replace(".", "?").replace(",", ".")
    found = array("d")
    with suppress(ValueError):
        for lines in _batches(text.replace("\u2212", "-").replace("_", "?")):
            found.extend(map(float, lines))
    values = np.array(found)
    finite = np.isfinite(values)
    return values if finite.all() else values[: np.argmin(finite)]


def _batches(text: str) -> Iterator[list[str]]:
    """Its lines. One list of them all would take several times the text's memory."""
    start = 0
    while (end := text.find("\n", start + BATCH)) >= 0:
        yield text[start:end].split("\n")
        start = end + 1
    yield text[start:].split("\n")
