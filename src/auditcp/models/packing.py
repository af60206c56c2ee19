"""Grids as one list of their content cells, with no padding between them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from auditcp.data.canvas import CELLS, PAD, SIDE, Examples, shapes
from auditcp.models.base import Chunk, batch_totals

CELLS_PER_SLOT = 256
"""A chunk of n grids has room for n times this many input cells, and as many output cells."""

_BORDERED = SIDE + 2
_WINDOW = np.array([row * _BORDERED + column for row in (-1, 0, 1) for column in (-1, 0, 1)])


class Tables(NamedTuple):
    """Indices into the cell list. One past its end means that there is no such cell."""

    cells: Tensor
    """Where each listed cell lies in the flattened [grids, 30, 30]."""
    neighbours: Tensor
    """Each listed cell's 3×3 window, [cells, 9]."""
    listed: Tensor
    """The inverse of `cells`, [grids * 900]."""


def pack(examples: Examples, grids: int, static: bool) -> Iterator[Chunk]:
    room = max(CELLS, grids * CELLS_PER_SLOT)
    areas = np.stack([np.multiply(*shapes(side)) for side in (examples.inputs, examples.outputs)])
    totals = batch_totals(examples)
    start = 0
    while start < examples.size:
        fits = areas[:, start : start + grids].cumsum(axis=1).max(axis=0) <= room
        part = examples.take(slice(start, start + int(fits.sum())))
        yield (
            _chunk(part, grids + 1, room, totals) if static else _chunk(part, part.size, 0, totals)
        )
        start += part.size


def _chunk(part: Examples, slots: int, length: int, totals: Tensor) -> Chunk:
    """Lists shorter than `length` are filled up with a cell of the last slot, which is unused."""

    def filled(indices: NDArray[np.integer], value: int) -> NDArray[np.integer]:
        filler = np.full((max(0, length - len(indices)), *indices.shape[1:]), value, indices.dtype)
        return np.concatenate([indices, filler])

    cells = np.flatnonzero(part.inputs != PAD)
    absent = max(length, len(cells))
    bordered = np.full((slots, _BORDERED, _BORDERED), absent, dtype=np.int32)
    listed = bordered[:, 1:-1, 1:-1]
    listed[: part.size][part.inputs != PAD] = np.arange(len(cells))
    neighbours = bordered.ravel()[np.flatnonzero(bordered != absent)[:, None] + _WINDOW]
    spare = slots * CELLS - 1
    tables = filled(cells, spare), filled(neighbours, absent), listed.flatten()
    return Chunk.of(part, slots, filled(np.flatnonzero(part.outputs != PAD), spare), tables, totals)


def look_up(features: Tensor, indices: Tensor) -> Tensor:
    """Rows of `features`, and zeros for the index one past the end."""
    return F.pad(features, (0, 0, 0, 1)).index_select(0, indices)


def windows(features: Tensor, neighbours: Tensor) -> Tensor:
    """[cells, channels] to [cells, 9 * channels]."""
    return look_up(features, neighbours.flatten()).view(len(features), -1)


class _Convolve(torch.autograd.Function):
    """Being neighbours is mutual, so the backward pass can gather where autograd would scatter."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, kernel: Tensor, neighbours: Tensor) -> Tensor:
        ctx.save_for_backward(features, kernel, neighbours)
        return windows(features, neighbours) @ kernel.flatten(0, 1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        features, kernel, neighbours = ctx.saved_tensors
        around = windows(gradient, neighbours)
        to_features = around @ kernel.flip(0).mT.flatten(0, 1).to(around.dtype)
        to_kernel = (around.T @ features.to(around.dtype)).view(kernel.mT.shape).mT.flip(0)
        return to_features, to_kernel, None


class CellConv(nn.Module):
    """A zero-padded 3×3 convolution of each grid, computed on the cell list."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.kernel = nn.Parameter(torch.randn(9, inputs, outputs) * (9 * inputs) ** -0.5)

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        return _Convolve.apply(features, self.kernel, neighbours)
