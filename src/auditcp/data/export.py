"""Writes pools as a folder of `FAMILY.npz`."""

import os
import shutil
import uuid
from pathlib import Path

from auditcp.data.formats.npz import write_npz
from auditcp.data.formats.reading import DataError, naming
from auditcp.data.pools import Pools


def refuse_occupied(folder: Path) -> None:
    with naming(folder):
        if folder.exists() and any(folder.iterdir()):
            raise DataError(f"{folder} is not empty, and nothing is overwritten")


def export(pools: Pools, folder: Path) -> None:
    """The folder appears with every family, or not at all."""
    with naming(folder):
        folder = folder.resolve()
        staging = folder.with_name(f".{folder.name}.{uuid.uuid4().hex}.tmp")
        staging.mkdir(parents=True)
        try:
            for pool in pools.pools:
                with (staging / f"{pool.name}.npz").open("xb") as file:
                    linked = len(pool.distinct_units) < pool.pairs.size
                    write_npz(file, pool.pairs, pool.units if linked else None)
                    file.flush()
                    os.fsync(file.fileno())
            staging.rename(folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
