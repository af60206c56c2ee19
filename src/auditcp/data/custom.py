"""Families that users write themselves, one pair at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from auditcp.data.canvas import SIDE, Grids, Pairs
from auditcp.data.formats.grids import Oversized, canvas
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
    try:
        laid = [canvas(np.asarray(grid, dtype=object).tolist(), "grid") for grid in grids]
    except Oversized as error:
        raise SettingError(name, f"{error}, and the limit is {SIDE}×{SIDE}") from None
    except ValueError as error:
        raise SettingError(name, str(error)) from None
    return np.frombuffer(bytearray().join(laid), np.uint8).reshape(-1, SIDE, SIDE)
