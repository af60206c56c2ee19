"""Files that carry a format version and are written whole or not at all."""

import errno
import json
import math
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

FORMAT = 1
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Fence = Callable[[], None]
"""Raises if the caller may no longer write."""


class FormatError(ValueError):
    """A stored file is damaged, or comes from a newer auditcp."""


class DamagedError(FormatError):
    """A stored file is not as it was written."""


@contextmanager
def replacing(path: Path, fence: Fence = lambda: None) -> Iterator[IO[bytes]]:
    """A file that takes `path`'s place once it is complete and on disk, if `fence` lets it.

    A writer that freezes just past its fence fails too, as its successor calls `remove_leftovers`.
    """
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        fence()
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_leftovers(folder: Path) -> None:
    """Remove the files that `replacing` began in `folder` and did not finish."""
    for path in folder.glob(".*.tmp"):
        path.unlink(missing_ok=True)


def to_json(content: dict[str, Any], path: Path, indent: int | None = None) -> bytes:
    """JSON has no NaN or infinity, and no figure should be one."""
    try:
        return json.dumps(content, indent=indent, allow_nan=False).encode() + b"\n"
    except ValueError as error:
        found = ", ".join(_non_finite(content, "")) or str(error)
        raise ValueError(f"{path.name} takes finite numbers only, but {found}") from None


def write_json(path: Path, content: dict[str, Any], fence: Fence = lambda: None) -> None:
    text = to_json({"format": FORMAT, **content}, path, indent=1)
    with replacing(path, fence) as file:
        file.write(text)


def from_json(text: bytes, path: Path) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise DamagedError(f"{path} is damaged: {error}") from error


def read_json(path: Path) -> dict[str, Any]:
    return checked_format(from_json(path.read_bytes(), path), path)


def checked_format(content: Any, path: Path) -> dict[str, Any]:
    found = content.get("format") if isinstance(content, dict) else None
    if found != FORMAT:
        raise FormatError(f"{path} has format {found!r}, and this auditcp reads format {FORMAT}")
    return content


def _non_finite(node: object, name: str) -> Iterator[str]:
    if isinstance(node, float) and not math.isfinite(node):
        yield f"{name.lstrip('.')} is {node}"
    elif isinstance(node, dict | list | tuple):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _non_finite(child, f"{name}.{key}")
