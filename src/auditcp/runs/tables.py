"""Tables that grow during a run: a header line with the format, then one JSON row a line."""

import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from auditcp.runs.files import (
    FORMAT,
    DamagedError,
    Fence,
    checked_format,
    from_json,
    replacing,
    to_json,
)

TAIL_BYTES = 16_384


class Mark(TypedDict):
    """How far a table had grown."""

    bytes: int
    crc32: int


class TableWriter:
    def __init__(self, path: Path, fence: Fence, earlier: bytes = b"") -> None:
        """Starts anew, or after `earlier`. Always in a new file, which no older writer has open."""
        start = earlier or to_json({"format": FORMAT}, path)
        with replacing(path, fence) as file:
            file.write(start)
            file.flush()  # The appending handle takes its position from the file's length.
            self._file = Path(file.name).open("ab")  # noqa: SIM115
        self._path = path
        self._crc32 = zlib.crc32(start)

    def append(self, row: dict[str, Any]) -> None:
        line = to_json(row, self._path)
        self._file.write(line)
        self._file.flush()
        self._crc32 = zlib.crc32(line, self._crc32)

    def commit(self) -> Mark:
        """Put the rows on disk."""
        os.fsync(self._file.fileno())
        return {"bytes": self._file.tell(), "crc32": self._crc32}

    def close(self) -> None:
        with suppress(OSError):  # It only tries again to write a row that `append` failed on.
            self._file.close()


def read_up_to(path: Path, mark: Mark) -> bytes:
    """The table as it was at `mark`."""
    try:
        with path.open("rb") as file:
            content = file.read(mark["bytes"])
    except FileNotFoundError:
        raise DamagedError(f"{path} is missing") from None
    if len(content) != mark["bytes"] or zlib.crc32(content) != mark["crc32"]:
        raise DamagedError(f"{path} is cut short or altered")
    return content


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """A last line that is still being written, or was cut off, is not a row."""
    if not path.exists():
        return
    with path.open("rb") as file:
        checked_format(from_json(file.readline(), path), path)
        for line in file:
            if not line.endswith(b"\n"):
                return
            yield from_json(line, path)


def last_row(path: Path) -> dict[str, Any] | None:
    """Reads only the table's end. None if no whole row is there."""
    with suppress(OSError, DamagedError), path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        if rows := file.read().split(b"\n")[1:-1]:
            return from_json(rows[-1], path)
    return None
