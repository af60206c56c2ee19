"""The bounded loss: cross-entropy with the probability floored (equation 3)."""

import math

import numpy as np
from numpy.typing import NDArray

PROBABILITY_FLOOR = 0.01
MAX_LOSS = -math.log(PROBABILITY_FLOOR)
"""R: every floored loss lies in [0, MAX_LOSS]."""

Losses = NDArray[np.float64]
"""One loss for each independent unit of a panel."""


def checked(losses: Losses, max_loss: float = MAX_LOSS) -> Losses:
    """A float64 copy of `losses`. Outside [0, max_loss] no bound would hold, so that raises."""
    losses = np.array(losses, dtype=np.float64)
    if losses.ndim != 1 or not losses.size:
        raise ValueError(f"expected one loss for each unit, not an array of shape {losses.shape}")
    outside = np.flatnonzero(~((losses >= 0) & (losses <= max_loss)))
    if outside.size:
        unit = outside[0]
        raise ValueError(f"the loss of unit {unit} is {losses[unit]}, outside [0, {max_loss:g}]")
    return losses
