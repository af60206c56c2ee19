"""The bounded loss: cross-entropy with the probability floored (equation 3)."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

PROBABILITY_FLOOR = 0.01
MAX_LOSS = -math.log(PROBABILITY_FLOOR)
"""R: every floored loss lies in [0, MAX_LOSS]."""

Losses = NDArray[np.float64]
"""One loss for each independent unit of a panel."""

FLOAT32_STEP = 2**-23


class LossRangeError(ValueError):
    def __init__(self, unit: int, problem: str) -> None:
        super().__init__(unit, problem)
        self.unit = unit
        self.problem = problem

    def __str__(self) -> str:
        return f"the loss of unit {self.unit} {self.problem}"


def checked(losses: Losses, max_loss: float = MAX_LOSS) -> Losses:
    """A float64 copy of `losses`. Outside [0, max_loss] no bound would hold, so that raises."""
    losses = np.array(losses, dtype=np.float64)
    if losses.ndim != 1 or not losses.size:
        raise ValueError(f"expected one loss for each unit, not an array of shape {losses.shape}")
    outside = np.flatnonzero(~((losses >= 0) & (losses <= max_loss)))
    if outside.size:
        unit = int(outside[0])
        raise LossRangeError(unit, f"is {losses[unit]}, outside [0, {max_loss:.9g}]")
    return losses


def admitted(losses: ArrayLike, max_loss: float) -> Losses:
    """`checked`, for users' losses. One that was capped in float32 may lie a rounding too high."""
    losses = np.asarray(losses, dtype=np.float64)
    rounded = (losses > max_loss) & (losses <= max_loss * (1 + FLOAT32_STEP))
    return checked(np.where(rounded, max_loss, losses), max_loss)
