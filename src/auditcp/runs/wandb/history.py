"""A run's tables as one numbered sequence of rows, which is how W&B stores curves.

A row keeps its number for good. The server says how many rows it holds, so whoever mirrors the run
next knows exactly where to go on, whatever became of the last one.
"""

import heapq
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from auditcp.runs.files import Fence, checked_format, from_json
from auditcp.runs.folder import RunFolder
from auditcp.runs.tables import TableWriter, read_rows
from auditcp.runs.wandb import content


class Line(NamedTuple):
    table: str
    row: dict[str, Any]
    text: bytes
    end: int
    """The offset in the file just after it."""


class Cursor:
    """A place in a table that grows, and that a resumed run cuts back and writes again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._taken = 0
        self.last: Line | None = None

    def ahead(self) -> Iterator[Line]:
        with self._path.open("rb") as file:
            if last := self.last:
                file.seek(last.end - len(last.text))
            if not last or file.readline() != last.text:
                file.seek(0)
                checked_format(from_json(file.readline(), self._path), self._path)
                deque(islice(file, self._taken), maxlen=0)
            end = file.tell()
            for text in file:
                if not text.endswith(b"\n"):
                    return
                end += len(text)
                yield Line(self._path.stem, from_json(text, self._path), text, end)

    def take(self, line: Line) -> None:
        self._taken += 1
        self.last = line


class History:
    """`order_file` notes which table each numbered row came from, before the row is sent."""

    def __init__(self, folder: RunFolder, order_file: Path, fence: Fence) -> None:
        self._folder = folder
        self._cursors: dict[str, Cursor] = {}
        self._noted = deque(row["table"] for row in read_rows(order_file))
        earlier = order_file.read_bytes() if self._noted else b""
        self._order = TableWriter(order_file, fence, earlier[: earlier.rfind(b"\n") + 1])
        self.length = 0

    def new_points(self, complete: bool) -> Iterator[tuple[int, dict[str, Any]]]:
        """Numbered points not yet given. `complete` says that the tables will grow no more."""
        for line in self._new_lines(complete):
            cursor = self._cursors[line.table]
            point = content.point(line.table, line.row, cursor.last.row if cursor.last else None)
            cursor.take(line)
            self.length += 1
            yield self.length - 1, point

    def close(self) -> None:
        self._order.close()

    def _new_lines(self, complete: bool) -> Iterator[Line]:
        ahead = {
            path.stem: self._cursors.setdefault(path.stem, Cursor(path)).ahead()
            for path in self._folder.table_files()
        }
        while self._noted:
            if line := next(ahead.get(self._noted[0], iter(())), None):
                yield line
            elif complete:
                self.length += 1
            else:
                return  # The resumed run has yet to replay this row.
            self._noted.popleft()
        for line in heapq.merge(*ahead.values(), key=lambda line: line.row["step"]):
            self._order.append({"table": line.table})
            yield line
