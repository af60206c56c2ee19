"""Checkpoint files. They hold tensors and plain data, and loading one executes no code."""

import io
import logging
import pickle
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import torch

from auditcp.runs.files import FORMAT, DamagedError, Fence, FormatError, checked_format, replacing
from auditcp.runs.folder import RunFolder
from auditcp.runs.tables import Mark, read_up_to

log = logging.getLogger(__name__)


class Saved(NamedTuple):
    """A point to resume from."""

    state: dict[str, Any] | None
    tables: dict[str, bytes]


class Checkpoints:
    """The newest checkpoint and, until the run is finished, the one before it."""

    def __init__(self, folder: RunFolder, fence: Fence) -> None:
        self._folder = folder
        self._fence = fence
        self._newest = folder.checkpoint_file
        self._previous = self._newest.with_suffix(".previous.pt")
        self._rejected = self._newest.with_suffix(".rejected")

    def save(self, state: dict[str, Any], tables: dict[str, Mark]) -> None:
        # Writing to the file itself, PyTorch would report a full disk as an error of its own.
        content = io.BytesIO()
        torch.save({"format": FORMAT, "tables": tables, "state": state}, content)
        with replacing(self._newest, self._make_way) as file:
            file.write(content.getbuffer())

    def restore(self) -> Saved | None:
        """The newest checkpoint that is intact, and whose tables are."""
        saved, faults = None, {}
        for path in filter(Path.exists, (self._newest, self._previous)):
            try:
                saved = load_checkpoint(path)
                break
            except DamagedError as fault:
                faults[path] = str(fault)
        if faults:
            remedy = "resuming from the previous checkpoint" if saved else "starting the run again"
            log.warning("%s; %s.", "; ".join(dict.fromkeys(faults.values())), remedy)
            self._fence()
            for path in reversed(faults):  # Or the next save would keep it as the fallback.
                path.replace(self._rejected)
        return saved

    def keep_only_newest(self) -> None:
        if self._previous.exists() and not self._newest.exists():
            self._previous.replace(self._newest)
        self._previous.unlink(missing_ok=True)
        self._rejected.unlink(missing_ok=True)

    def _make_way(self) -> None:
        self._fence()
        if self._newest.exists():
            self._newest.replace(self._previous)


def load_checkpoint(path: Path) -> Saved:
    """With the tables beside it, cut back to where they stood."""
    content = read_checkpoint(path)
    table_file = RunFolder(path.parent).table_file
    tables = {name: read_up_to(table_file(name), mark) for name, mark in content["tables"].items()}
    return Saved(content["state"], tables)


def read_checkpoint(path: Path) -> dict[str, Any]:
    return checked_format(_unpacked(path), path)


def _unpacked(path: Path) -> Any:
    content = path.read_bytes()
    try:
        # The file is a zip archive with checksums, which `torch.load` does not look at.
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if archive.testzip() or any(member.external_attr for member in archive.infolist()):
                raise zipfile.BadZipFile
        return torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise FormatError(
            f"{path} holds more than tensors and plain data, so it is not loaded"
        ) from error
    except MemoryError:
        raise
    except Exception as error:  # Which one depends on the byte that was hit.
        raise DamagedError(f"{path} is cut short or damaged") from error
