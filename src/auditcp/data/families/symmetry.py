"""Rules that complete a reflection or a repetition."""

import numpy as np

from auditcp.data.canvas import Pairs
from auditcp.data.families.boxes import Boxes, random_boxes
from auditcp.data.families.colours import BLACK, random_palettes
from auditcp.data.families.scenes import mosaic, picture, random_shapes
from auditcp.data.families.transforms import INDEX, resampled, there_and_back


def unfold(rng: np.random.Generator, n: int) -> Pairs:
    """Add the grid's mirror image below it."""
    doubled, widths = random_shapes(rng, n, smallest=10)
    heights = doubled // 2
    inputs = picture(rng, heights, widths)
    return Pairs(inputs, resampled(inputs, there_and_back(2 * heights), INDEX, 2 * heights, widths))


def repair_symmetry(rng: np.random.Generator, n: int) -> Pairs:
    """Fill the black holes in a pattern that is symmetric about both its axes."""
    heights, widths = random_shapes(rng, n, smallest=9)
    quarter = mosaic(rng, (heights + 1) // 2, (widths + 1) // 2, random_palettes(rng, n, 3))
    outputs = resampled(quarter, there_and_back(heights), there_and_back(widths), heights, widths)
    # A grid's holes keep to its upper or its lower half, so the other half settles them.
    holes = random_boxes(rng, heights // 2, widths, rng.integers(1, 3, n), smallest=2)
    half_starts = rng.integers(2, size=n) * ((heights + 1) // 2)
    inputs = outputs.copy()
    holes.moved(half_starts[holes.grid], 0).cells().paint(inputs, BLACK)
    return Pairs(inputs, outputs)


def extend_pattern(rng: np.random.Generator, n: int) -> Pairs:
    """Continue a pattern that repeats every two to four columns across the black on its right."""
    heights, widths = random_shapes(rng, n, smallest=10)
    periods = rng.integers(2, 5, n)
    tile = mosaic(rng, heights, periods, random_palettes(rng, n, 3))
    outputs = resampled(tile, INDEX, INDEX % periods[:, None], heights, widths)
    # With two whole periods on show, the shortest period that fits continues the same way.
    shown = rng.integers(2 * periods, widths - 1)
    inputs = outputs.copy()
    Boxes.covering(heights, widths - shown).moved(0, shown).cells().paint(inputs, BLACK)
    return Pairs(inputs, outputs)
