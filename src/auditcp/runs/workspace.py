"""A run folder as the workspace of its experiment."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from auditcp.runs.checkpoints import Checkpoints, Saved, load_checkpoint
from auditcp.runs.extension import parent_folder
from auditcp.runs.files import FORMAT, replacing, write_json
from auditcp.runs.folder import RunFolder, Spec
from auditcp.runs.lease import Lease
from auditcp.runs.observers import Observer
from auditcp.runs.signals import StopRequest
from auditcp.runs.tables import Mark, TableWriter

ROW_FENCE_S = 0.25
"""Rows can come faster than a file server answers, and a late one misses a successor's tables."""


class FolderWorkspace:
    def __init__(
        self, folder: RunFolder, spec: Spec, lease: Lease, stop: StopRequest, observer: Observer
    ) -> None:
        self._folder = folder
        self._spec = spec
        self._lease = lease
        self._stop = stop
        self._observer = observer
        self._checkpoints = Checkpoints(folder, lease.check)
        self._saved_at = time.monotonic()
        self._state, tables = self._checkpoints.restore() or self._starting_point()
        for path in folder.table_files():
            if path.stem not in tables:
                lease.check()
                path.unlink()
        self._tables = {
            table: TableWriter(folder.table_file(table), lease.check, earlier)
            for table, earlier in tables.items()
        }

    def restore(self) -> dict[str, Any] | None:
        self._stop.check()  # Start-up is over, and nothing is unsaved yet.
        return self._state

    def record(self, table: str, row: dict[str, Any]) -> None:
        self._lease.check(within_s=ROW_FENCE_S)
        if table not in self._tables:
            self._tables[table] = TableWriter(self._folder.table_file(table), self._lease.check)
        self._tables[table].append(row)
        self._observer.row(table, row)

    def checkpoint(self, state: Callable[[], dict[str, Any]], now: bool = False) -> None:
        due = time.monotonic() - self._saved_at >= self._spec.config["checkpoint_every_s"]
        if now or due or self._stop.requested:
            self._checkpoints.save(state(), self._commit())
            self._saved_at = time.monotonic()
            self._stop.check()

    def store(self, name: str, arrays: dict[str, NDArray[Any]]) -> None:
        with replacing(self._folder.path / f"{name}.npz", self._lease.check) as file:
            np.savez_compressed(file, allow_pickle=False, format=FORMAT, **arrays)

    def finish(self, result: dict[str, Any]) -> None:
        self._commit()
        content = {"id": self._spec.id, "config": self._spec.config, **result}
        write_json(self._folder.result_file, content, self._lease.check)
        self._checkpoints.keep_only_newest()

    def close(self) -> None:
        for writer in self._tables.values():
            writer.close()

    def _starting_point(self) -> Saved:
        parent = parent_folder(self._spec)
        return load_checkpoint(parent.checkpoint_file) if parent else Saved(None, {})

    def _commit(self) -> dict[str, Mark]:
        return {table: writer.commit() for table, writer in self._tables.items()}
