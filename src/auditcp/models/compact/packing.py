"""Grids as one list of their content cells, with no padding between them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from auditcp.data.canvas import CELLS, PAD, SIDE, Examples, shapes
from auditcp.models.base import Chunk, batch_totals
from auditcp.models.compact import routes
from auditcp.models.compact.facts import Census, Lines, cell_facts

TILE = SIDE
"""Output cells are asked for in runs of this many, each within one grid."""
CELLS_PER_SLOT = 9 * TILE
"""A chunk of n grids has room for n times this many input cells, and as many output cells."""


class Tables(NamedTuple):
    """All are cut to the chunk's longest side. A cell's index is its place in the list."""

    cells: Tensor
    """Where each listed cell lies in the flattened [grids, 30, 30]."""
    neighbours: Tensor
    """Each cell's 3×3 window, [cells, 9]. One past the list's end means that there is none."""
    listed: Tensor
    """The inverse of `cells`, [grids * 900]."""
    cell_facts: Tensor
    named: Tensor
    """Each cell's own colour and the next other ones, and a last row for no cell."""
    line_facts: Tensor
    grid_facts: Tensor
    ranked: Tensor
    routes: Tensor
    lengths: Tensor


def pack(examples: Examples, grids: int, static: bool) -> Iterator[Chunk]:
    room = max(CELLS, grids * CELLS_PER_SLOT)
    areas = np.stack([np.multiply(*shapes(side)) for side in (examples.inputs, examples.outputs)])
    areas[1] += -areas[1] % TILE
    totals = batch_totals(examples)
    start = 0
    while start < examples.size:
        fits = areas[:, start : start + grids].cumsum(axis=1).max(axis=0) <= room
        part = examples.take(slice(start, start + int(fits.sum())))
        slots, length = (grids + 1, room) if static else (part.size + 1, 0)
        side = SIDE if static else int(np.max([shapes(part.inputs), shapes(part.outputs)]))
        asked = _asked(part, slots, length)
        yield Chunk.of(part, slots, asked, _tables(part, slots, length, side), totals)
        start += part.size


def _filled(rows: NDArray[np.generic], length: int, value: int) -> NDArray[np.generic]:
    filler = np.full((max(0, length - len(rows)), *rows.shape[1:]), value, rows.dtype)
    return np.concatenate([rows, filler])


def _asked(part: Examples, slots: int, length: int) -> NDArray[np.int64]:
    """The first cell of the last slot, which is unused, fills up tiles and lists."""
    cells = np.flatnonzero(part.outputs != PAD)
    gaps = -np.bincount(cells // CELLS, minlength=part.size) % TILE
    asked = np.full(max(length, len(cells) + gaps.sum()), (slots - 1) * CELLS)
    asked[np.arange(len(cells)) + (gaps.cumsum() - gaps)[cells // CELLS]] = cells
    return asked


def _tables(part: Examples, slots: int, length: int, side: int) -> list[NDArray[np.generic]]:
    content = part.inputs != PAD
    cells = np.flatnonzero(content)
    absent = max(length, len(cells))
    bordered = np.full((slots, SIDE + 2, SIDE + 2), absent, dtype=np.int32)
    listed = bordered[:, 1:-1, 1:-1]
    listed[: part.size][content] = np.arange(len(cells))
    window = np.add.outer((SIDE + 2) * np.arange(-1, 2), np.arange(-1, 2)).ravel()
    neighbours = bordered.ravel()[np.flatnonzero(bordered != absent)[:, None] + window]

    grids = np.full((slots, side, side), PAD, np.uint8)
    grids[: part.size] = part.inputs[:, :side, :side]
    census, sizes = Census.of(grids), np.column_stack(shapes(grids))
    colours = _filled(part.inputs[content], absent + 1, PAD).view(np.uint8)
    facts, named = cell_facts(grids, census, colours[neighbours])
    lines = Lines.of(grids, census)
    selected = routes.selections(lines)
    return [
        _filled(cells, length, (slots - 1) * CELLS),
        _filled(neighbours, length, absent),
        listed.flatten(),
        _filled(facts, length, 0).view(np.uint8),
        _filled(named, absent + 1, PAD),
        lines.facts().view(np.uint8),
        census.facts(sizes),
        census.ranked,
        routes.routes(sizes, selected),
        routes.lengths(sizes, selected, census),
    ]
