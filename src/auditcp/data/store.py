"""Parsed families in one file, which opens at once as it is mapped, not read.

It holds each family's inputs and outputs, every pair's unit, an index in JSON, and that index's
length.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditcp.data import cache
from auditcp.data.canvas import CELLS, SIDE, Grids, Pairs
from auditcp.data.formats.reading import (
    MAX_FAMILIES,
    DataError,
    Note,
    Parsed,
    folded,
    short_names,
)
from auditcp.data.pools import Pool, Pools

FORMAT = 1
LENGTH_BYTES = 8


class _Written(NamedTuple):
    offset: int
    digest: str
    inputs: NDArray[np.void]
    """A key for each."""
    tasks: NDArray[np.integer]


def grid_keys(grids: Grids) -> NDArray[np.void]:
    """Equal for equal grids, and short."""
    return np.array([hashlib.sha256(grid).digest()[:16] for grid in grids], "V16")


def cached_pools(
    entry: Path,
    families: Iterable[Parsed],
    notes: list[Note],
    origin: Any = None,
    is_current: Callable[[Any], bool] = lambda origin: True,
) -> Pools:
    """`families` is gone through only if `entry` is missing or its stored origin is not current."""
    stored = _open(entry)
    if stored is not None and is_current(stored[1]):
        return stored[0]
    try:
        with cache.filling(entry) as temporary:
            with temporary.open("wb") as file:
                _write(file, families, notes, origin)
            stored = _open(temporary)
    except OSError as error:
        where = f"{entry.parent} ({error.strerror}); {cache.VARIABLE} picks another folder"
        raise DataError(f"the data cannot be cached in {where}") from error
    if stored is None:
        raise DataError(f"{entry} cannot be mapped into memory")
    return stored[0]


def _write(file: IO[bytes], families: Iterable[Parsed], notes: list[Note], origin: Any) -> None:
    """One family is in memory at a time. `notes` and `origin` may grow until the last."""
    written: dict[PurePath, _Written] = {}
    for name, pairs, tasks in families:
        if not pairs.size:
            continue
        if PurePath(name) in written:
            raise _namesakes(name)
        if len(written) == MAX_FAMILIES:
            raise DataError(f"{name} takes the data over the limit of {MAX_FAMILIES:,} families")
        offset, digest = file.tell(), hashlib.sha256()
        for grids in pairs:
            file.write(grids.data)
            digest.update(grids.data)
        labels = np.arange(pairs.size) if tasks is None else tasks
        written[PurePath(name)] = _Written(
            offset, digest.hexdigest(), grid_keys(pairs.inputs), labels
        )
    names = short_names(written)
    for name, uses in Counter(map(folded, names.values())).items():
        if uses > 1:
            raise _namesakes(name)
    ordered = {names[path]: written[path] for path in sorted(names, key=lambda p: folded(names[p]))}
    units = _units(list(ordered.values())).astype("<i8")
    content = json.dumps([(folded(name), each.digest) for name, each in ordered.items()]).encode()
    index = {
        "format": FORMAT,
        "fingerprint": hashlib.sha256(content + units.tobytes()).hexdigest(),
        "families": [(name, each.offset, len(each.tasks)) for name, each in ordered.items()],
        "units": file.tell(),
        "notes": notes,
        "origin": origin,
    }
    text = json.dumps(index).encode()
    file.writelines([units.data, text, len(text).to_bytes(LENGTH_BYTES)])


def _open(path: Path) -> tuple[Pools, Any] | None:
    """With the `origin` that it was written with. None if it is missing or damaged."""
    try:
        cells = np.asarray(np.memmap(path, np.uint8, "r"))
        end = len(cells) - LENGTH_BYTES - int.from_bytes(cells[-LENGTH_BYTES:].tobytes())
        index = json.loads(cells[max(0, end) : -LENGTH_BYTES].tobytes()) if end >= 0 else {}
        units, pools = cells[index["units"] : end].view("<i8"), []
        for name, offset, size in index["families"]:
            grids = cells[offset : offset + 2 * size * CELLS].reshape(2, size, SIDE, SIDE)
            pools.append(Pool(name, Pairs(*grids), units[:size]))
            units = units[size:]
        notes = [Note(*note) for note in index["notes"]]
    except (OSError, ValueError, KeyError):
        return None
    return Pools(pools, notes, index["fingerprint"]), index["origin"]


def _namesakes(name: str) -> DataError:
    return DataError(f"two files give a family named {name!r}; rename or move one")


def _units(families: list[_Written]) -> NDArray[np.int64]:
    """Pairs that a chain of shared inputs and tasks links, numbered by their first pair."""
    if not families:
        return np.empty(0, np.int64)
    _, groups = np.unique(np.concatenate([each.inputs for each in families]), return_inverse=True)
    starts = np.cumsum([0] + [len(each.tasks) for each in families])
    tasks = np.concatenate([e.tasks + start for e, start in zip(families, starts, strict=False)])
    _, first, task_of = np.unique(tasks, return_index=True, return_inverse=True)
    if len(first) < len(tasks):
        groups = _joined(groups, groups[first][task_of])[groups]
    _, first, unit_of = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[unit_of]


def _joined(left: NDArray[np.intp], right: NDArray[np.intp]) -> NDArray[np.intp]:
    """The component of each node of the graph with these edges."""
    from scipy.sparse import coo_array  # Slow to import, and most data has no tasks.
    from scipy.sparse.csgraph import connected_components

    edges = coo_array((np.ones(len(left), bool), (left, right)), shape=(left.max() + 1,) * 2)
    return connected_components(edges, directed=False)[1]
