"""Families that users write themselves, one pair at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from auditcp.data.canvas import COLOURS, PAD, SIDE, Grids, Pairs
from auditcp.settings import SettingError


class CustomFamily(ABC):
    """Built as `CustomFamily(**settings)`. It keeps no state: a pair depends on `rng` alone."""

    @abstractmethod
    def pair(self, rng: np.random.Generator) -> tuple[ArrayLike, ArrayLike]:
        """An input and its output: grids of colours 0 to 9, from 1×1 to 30×30."""

    def __call__(self, rng: np.random.Generator, n: int) -> Pairs:
        inputs, outputs = zip(*(self.pair(rng) for _ in range(n)), strict=True)
        name = f"{type(self).__name__}.pair"
        return Pairs(canvases(name, inputs), canvases(name, outputs))


def canvases(name: str, grids: Sequence[ArrayLike]) -> Grids:
    """Each grid on its padded canvas. An error blames `name`."""
    padded = np.full((len(grids), SIDE, SIDE), PAD, np.uint8)
    for canvas, given in zip(padded, grids, strict=True):
        try:
            grid = np.asarray(given)
        except ValueError:
            raise SettingError(name, "a grid's rows differ in length") from None
        if grid.ndim != 2 or not 1 <= min(grid.shape) <= max(grid.shape) <= SIDE:
            raise SettingError(name, f"a grid must be 1×1 to {SIDE}×{SIDE}, not {grid.shape}")
        if grid.dtype.kind not in "biuf":
            raise SettingError(name, f"a grid must hold numbers, not {grid.dtype}")
        if (wrong := grid[~((grid >= 0) & (grid < COLOURS) & (grid % 1 == 0))]).size:
            raise SettingError(name, f"a colour must be 0 to {COLOURS - 1}, not {wrong[0]}")
        canvas[: grid.shape[0], : grid.shape[1]] = grid
    return padded
