"""Tables that grow during a run: a header line with the format, then one JSON row a line."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from auditcp.runs.files import FORMAT, checked_format, replacing


class TableWriter:
    def __init__(self, path: Path, keep_bytes: int = 0) -> None:
        """Starts anew, or from the first `keep_bytes` bytes of the table."""
        with replacing(path) as file:
            if keep_bytes:
                with path.open("rb") as earlier:
                    shutil.copyfileobj(earlier, file)
                file.truncate(keep_bytes)
            else:
                file.write(_line({"format": FORMAT}))
        self._file = path.open("ab")

    def append(self, row: dict[str, Any]) -> None:
        self._file.write(_line(row))
        self._file.flush()

    def commit(self) -> int:
        """Put the rows on disk, and return the table's length in bytes."""
        os.fsync(self._file.fileno())
        return self._file.tell()

    def close(self) -> None:
        self._file.close()


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """A last line that is still being written, or was cut off, is not a row."""
    if not path.exists():
        return
    with path.open("rb") as file:
        checked_format(json.loads(file.readline()), path)
        yield from (json.loads(line) for line in file if line.endswith(b"\n"))


def _line(row: dict[str, Any]) -> bytes:
    return json.dumps(row, allow_nan=False).encode() + b"\n"
