"""Rules that move cells."""

import numpy as np

from auditcp.data.canvas import CELLS, SIDE, Pairs
from auditcp.data.families.colours import random_palettes
from auditcp.data.families.scenes import blank, picture, random_objects, random_shapes, sprinkle
from auditcp.data.families.transforms import (
    INDEX,
    backwards,
    inked,
    resampled,
    shifted,
    transposed,
    trimmed,
)


def slide(rng: np.random.Generator, n: int) -> Pairs:
    """Everything moves one cell down and two to the right; what leaves the grid is lost."""
    heights, widths = random_shapes(rng, n, smallest=9)
    inputs = random_objects(rng, heights, widths).grids
    return Pairs(inputs, trimmed(shifted(inputs, 1, 2), heights, widths))


def mirror(rng: np.random.Generator, n: int) -> Pairs:
    """Flip left to right."""
    heights, widths = random_shapes(rng, n)
    inputs = picture(rng, heights, widths)
    return Pairs(inputs, resampled(inputs, INDEX, backwards(widths), heights, widths))


def rotate(rng: np.random.Generator, n: int) -> Pairs:
    """Turn a quarter clockwise. No grid is square, so the shape always changes."""
    heights, widths = random_shapes(rng, n)
    widths = widths - (widths == heights)
    inputs = picture(rng, heights, widths)
    return Pairs(inputs, transposed(resampled(inputs, backwards(heights), INDEX, heights, widths)))


def gravity(rng: np.random.Generator, n: int) -> Pairs:
    """Coloured cells fall to the bottom of their column, keeping their order."""
    heights, widths = random_shapes(rng, n)
    inputs, outputs = blank(heights, widths), blank(heights, widths)
    counts = rng.integers(widths, 2 * widths)
    sprinkle(rng, inputs, heights, widths, counts, random_palettes(rng, n, 4))
    falling = inked(inputs)
    level = falling[:, ::-1].cumsum(axis=1, dtype=np.uint8)[:, ::-1]
    position = np.flatnonzero(falling)
    grid, column = position // CELLS, position % SIDE
    outputs[grid, heights[grid] - level.take(position), column] = inputs.take(position)
    return Pairs(inputs, outputs)
