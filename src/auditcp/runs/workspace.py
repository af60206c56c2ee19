"""A run folder as the workspace of its experiment."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditcp.runs.checkpoints import load_checkpoint, save_checkpoint
from auditcp.runs.files import FORMAT, replacing
from auditcp.runs.folder import RunFolder
from auditcp.runs.observers import Observer
from auditcp.runs.signals import StopRequest
from auditcp.runs.tables import TableWriter


class FolderWorkspace:
    def __init__(
        self, folder: RunFolder, observers: Sequence[Observer], stop: StopRequest, every_s: float
    ) -> None:
        self._folder = folder
        self._observers = observers
        self._stop = stop
        self._every_s = every_s
        self._saved_at = time.monotonic()
        saved = load_checkpoint(folder.path) or {"tables": {}, "state": None}
        self._state = saved["state"]
        for path in folder.path.glob(folder.table_file("*").name):
            if path.stem not in saved["tables"]:
                path.unlink()
        self._tables = {
            table: TableWriter(folder.table_file(table), length)
            for table, length in saved["tables"].items()
        }

    def restore(self) -> dict[str, Any] | None:
        return self._state

    def record(self, table: str, row: dict[str, Any]) -> None:
        if table not in self._tables:
            self._tables[table] = TableWriter(self._folder.table_file(table))
        self._tables[table].append(row)
        for observer in self._observers:
            observer.row(table, row)

    def checkpoint(self, state: Callable[[], dict[str, Any]], now: bool = False) -> None:
        stopping = self._stop.requested
        if now or stopping or time.monotonic() - self._saved_at >= self._every_s:
            save_checkpoint(self._folder.path, {"tables": self.commit(), "state": state()})
            self._saved_at = time.monotonic()
        if stopping:
            self._stop.interrupt()

    def store(self, name: str, arrays: dict[str, NDArray[Any]]) -> None:
        with replacing(self._folder.path / f"{name}.npz") as file:
            np.savez_compressed(file, allow_pickle=False, format=FORMAT, **arrays)

    def commit(self) -> dict[str, int]:
        return {table: writer.commit() for table, writer in self._tables.items()}

    def close(self) -> None:
        for writer in self._tables.values():
            writer.close()
