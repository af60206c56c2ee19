"""Frozen predictions on a panel, and their floored loss once offsets are added to the logits."""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from auditcp.audit.loss import MAX_LOSS, PROBABILITY_FLOOR, Losses

MAX_OFFSET = 20.0
"""Offsets are clipped to this, either way."""
TILE = 32
"""Cells that share offsets lie in tiles of this many, so that ragged grids make one array."""

Offsets = NDArray[np.float64]
"""[units, width], or one unit's row. A row has an offset for each block of cells and class."""


class Panel(ABC):
    def __init__(self, units: int, width: int) -> None:
        self.shape = units, width
        self.initial = self.losses(np.zeros(self.shape))

    @abstractmethod
    def losses(self, offsets: Offsets) -> Losses: ...

    @abstractmethod
    def loss(self, unit: int, row: Offsets) -> float:
        """One unit's, at a cost that does not grow with the panel."""

    def gain(self, offsets: Offsets) -> float:
        return float(np.mean(self.initial - self.losses(offsets)))


class LabelPanel(Panel):
    """One cell to a unit, and logits of zero."""

    def __init__(self, labels: NDArray[np.integer], classes: int) -> None:
        self._labels = labels
        super().__init__(len(labels), classes)

    def losses(self, offsets: Offsets) -> Losses:
        logits = offsets.clip(-MAX_OFFSET, MAX_OFFSET)
        right = logits[np.arange(len(logits)), self._labels]
        return np.minimum(np.log(np.exp(logits).sum(axis=1)) - right, MAX_LOSS)

    def loss(self, unit: int, row: Offsets) -> float:
        logits = row.tolist()  # On ten numbers, Python is several times faster than NumPy.
        if max(logits) > MAX_OFFSET or min(logits) < -MAX_OFFSET:
            logits = row.clip(-MAX_OFFSET, MAX_OFFSET).tolist()
        # An exact sum scores equal rows alike in any order, so rounding is not taken for a gain.
        total = math.fsum(map(math.exp, logits))
        return min(math.log(total) - logits[self._labels[unit]], MAX_LOSS)


class GridPanel(Panel):
    """A unit's loss is the mean over its cells."""

    def __init__(
        self,
        probabilities: NDArray[np.float32],
        targets: NDArray[np.integer],
        units: NDArray[np.integer],
        blocks: NDArray[np.integer],
        block_count: int,
    ) -> None:
        """Each array has a row for each cell, in order of unit and then block."""
        self._classes = classes = probabilities.shape[1]
        cells_in_unit = np.bincount(units)
        groups = units * block_count + blocks
        sizes = np.bincount(groups, minlength=len(cells_in_unit) * block_count)
        tile_counts = -(-sizes // TILE)
        starts = np.concatenate([[0], tile_counts.cumsum()])
        rank = np.arange(len(groups)) - (sizes.cumsum() - sizes)[groups]
        tile, slot = starts[groups] + rank // TILE, rank % TILE

        self._first_tile = starts[::block_count]
        self._groups = np.repeat(np.arange(len(sizes)), tile_counts)
        self._probabilities = np.ones((starts[-1], classes, TILE), np.float32)
        self._probabilities[tile, :, slot] = probabilities
        self._right, self._shares = np.zeros((2, starts[-1], TILE), np.float32)
        self._right[tile, slot] = probabilities[np.arange(len(targets)), targets]
        self._shares[tile, slot] = 1 / cells_in_unit[units]
        self._target_offsets = np.repeat(self._groups[:, None] * classes, TILE, axis=1)
        self._target_offsets[tile, slot] += targets
        self._block_count = block_count
        super().__init__(len(cells_in_unit), block_count * classes)

    def losses(self, offsets: Offsets) -> Losses:
        factors = self._factors(offsets)
        by_tile = self._tile_losses(
            slice(None), factors[self._groups], factors.take(self._target_offsets)
        )
        return np.add.reduceat(by_tile, self._first_tile[:-1], dtype=np.float64)

    def loss(self, unit: int, row: Offsets) -> float:
        factors, first_group = self._factors(row), unit * self._block_count
        tiles = slice(self._first_tile[unit], self._first_tile[unit + 1])
        by_tile = self._tile_losses(
            tiles,
            factors.take(self._groups[tiles] - first_group, axis=0),
            factors.take(self._target_offsets[tiles] - first_group * self._classes),
        )
        return sum(by_tile.tolist())

    def _factors(self, offsets: Offsets) -> NDArray[np.float32]:
        """[groups, classes]: what each probability is multiplied by."""
        clipped = np.minimum(np.maximum(offsets, -MAX_OFFSET), MAX_OFFSET)
        return np.exp(clipped, dtype=np.float32).reshape(-1, self._classes)

    def _tile_losses(
        self, tiles: slice, factors: NDArray[np.float32], target_factors: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        right = self._right[tiles] * target_factors
        right /= np.einsum("tcs,tc->ts", self._probabilities[tiles], factors)
        np.log(np.maximum(right, PROBABILITY_FLOOR, out=right), out=right)
        return -np.einsum("ts,ts->t", right, self._shares[tiles])
