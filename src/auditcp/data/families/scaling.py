"""Rules that magnify or shrink a grid."""

import numpy as np

from auditcp.data.canvas import SIDE, Pairs
from auditcp.data.families.scenes import picture, random_shapes
from auditcp.data.families.transforms import INDEX, resampled


def upscale(rng: np.random.Generator, n: int) -> Pairs:
    """Every cell becomes a 2×2 block."""
    return _magnified(rng, n, factor=2)


def downscale(rng: np.random.Generator, n: int) -> Pairs:
    """Every 3×3 block becomes one cell."""
    small, large = _magnified(rng, n, factor=3)
    return Pairs(large, small)


def _magnified(rng: np.random.Generator, n: int, factor: int) -> Pairs:
    heights, widths = random_shapes(rng, n, smallest=4, largest=SIDE // factor)
    small, lines = picture(rng, heights, widths), INDEX // factor
    return Pairs(small, resampled(small, lines, lines, factor * heights, factor * widths))
