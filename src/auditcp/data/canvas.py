"""The padded canvas: a grid sits at the top left of 30×30 cells, and the rest is `PAD`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SIDE = 30
CELLS = SIDE * SIDE
COLOURS = 10
PAD = 10
CLASSES = COLOURS + 1

Grids = NDArray[np.uint8]
"""Canvases, [n, SIDE, SIDE]."""


class Pairs(NamedTuple):
    inputs: Grids
    outputs: Grids

    @property
    def size(self) -> int:
        return len(self.inputs)

    def take(self, rows: slice | NDArray[np.integer]) -> "Pairs":
        return Pairs(self.inputs[rows], self.outputs[rows])


def join(parts: Iterable[Pairs]) -> Pairs:
    inputs, outputs = zip(*parts, strict=True)
    return Pairs(np.concatenate(inputs), np.concatenate(outputs))


def shapes(grids: Grids) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The height and the width of each grid."""
    return (grids[:, :, 0] != PAD).sum(axis=1), (grids[:, 0, :] != PAD).sum(axis=1)


def rectangles(heights: NDArray[np.integer], widths: NDArray[np.integer]) -> NDArray[np.bool_]:
    """The content cells of grids with these shapes, [n, SIDE, SIDE]."""
    index = np.arange(SIDE)
    return (index < heights[:, None])[:, :, None] & (index < widths[:, None])[:, None, :]


class Examples(NamedTuple):
    """Pairs, each with the index of its source."""

    inputs: Grids
    outputs: Grids
    sources: NDArray[np.int64]

    @classmethod
    def of(cls, pairs_by_source: Mapping[int, Pairs]) -> "Examples":
        sizes = [pairs.size for pairs in pairs_by_source.values()]
        return cls(*join(pairs_by_source.values()), np.repeat(list(pairs_by_source), sizes))

    @property
    def size(self) -> int:
        return len(self.sources)

    def take(self, rows: slice | NDArray[np.integer]) -> "Examples":
        return Examples(self.inputs[rows], self.outputs[rows], self.sources[rows])
