"""A folder of files that are slow to make. Any of them may be deleted between commands."""

import hashlib
import json
import os
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from auditcp.data.notices import tell

VARIABLE = "AUDITCP_CACHE"
KEPT_S = 30 * 24 * 3600
KEY_DIGITS = 32


def entry(suffix: str, *key: object) -> Path:
    """The place for what `key` and the code that makes entries determine."""
    digest = hashlib.sha256(json.dumps([_makers(), *key]).encode()).hexdigest()
    path = _folder() / f"{digest[:KEY_DIGITS]}.auditcp{suffix}"
    with suppress(OSError):
        os.utime(path)
    return path


@contextmanager
def filling(path: Path) -> Iterator[Path]:
    """A file to write, which then takes `path`'s place whole."""
    _forget_unused(path.parent)
    temporary = path.with_name(f"{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        yield temporary
        if temporary.exists():
            with temporary.open("rb") as file:
                os.fsync(file.fileno())
            temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def digest_of(files: Iterable[Path]) -> str:
    parts = sorted(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(b"".join(parts)).hexdigest()


@cache
def _makers() -> str:
    here = Path(__file__).parent
    return digest_of([here / "store.py", *here.glob("formats/*.py")])


def _folder() -> Path:
    shared = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    folder = Path(os.path.expanduser(os.environ.get(VARIABLE) or f"{shared}/auditcp"))  # noqa: PTH111
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if folder.is_dir() and os.access(folder, os.W_OK):
        return folder.absolute()
    tell(f"{folder} cannot be written, so each command reads the data anew; set {VARIABLE}.")
    return Path(_scratch().name)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="auditcp-cache-")


@cache
def _forget_unused(folder: Path) -> None:
    for path in folder.glob("[0-9a-f]" * KEY_DIGITS + ".auditcp*"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - KEPT_S:
                path.unlink()
