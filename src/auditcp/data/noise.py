"""Sources with nothing to learn: the output's colours do not depend on the input."""

import numpy as np

from auditcp.data.canvas import COLOURS, SIDE, Pairs
from auditcp.data.families.scenes import picture
from auditcp.data.families.transforms import trimmed


def uniform_noise(rng: np.random.Generator, n: int) -> Pairs:
    """An ordinary picture, and an output of its shape with independent uniform colours."""
    heights, widths = rng.integers(1, SIDE + 1, (2, n))
    colours = rng.integers(COLOURS, size=(n, SIDE, SIDE), dtype=np.uint8)
    return Pairs(picture(rng, heights, widths), trimmed(colours, heights, widths))
