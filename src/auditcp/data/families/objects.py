"""Rules about whole objects: their edges, their insides and their sizes."""

import numpy as np

from auditcp.data.canvas import Pairs
from auditcp.data.families.colours import AZURE, BLACK, random_inks, random_palettes
from auditcp.data.families.scenes import (
    blank,
    blocks_and_bars,
    random_objects,
    random_shapes,
    sprinkle,
)
from auditcp.data.families.transforms import inked, overpainted, shifted

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


def denoise(rng: np.random.Generator, n: int) -> Pairs:
    """Erase every cell that shares no side with a cell of its own colour."""
    heights, widths = random_shapes(rng, n)
    objects = random_objects(rng, heights, widths).grids
    specks, areas = blank(heights, widths), heights * widths
    counts = rng.integers(areas // 16, areas // 6)
    sprinkle(rng, specks, heights, widths, counts, random_palettes(rng, n, 3))
    inputs = overpainted(objects, objects == BLACK, specks)
    lone = inked(inputs)
    for down, right in _SIDES:
        lone &= inputs != shifted(inputs, down, right)
    return Pairs(inputs, overpainted(inputs, lone, BLACK))


def outline(rng: np.random.Generator, n: int) -> Pairs:
    """Black cells that touch an object, even at a corner, turn azure."""
    inputs = random_objects(rng, *random_shapes(rng, n, smallest=9), without=AZURE).grids
    near = inked(inputs).view(np.uint8)
    for down, right in _SIDES:
        near |= shifted(near, down, right)
    return Pairs(inputs, overpainted(inputs, near.view(np.bool_) & (inputs == BLACK), AZURE))


def hollow(rng: np.random.Generator, n: int) -> Pairs:
    """Solid rectangles keep only their rims."""
    heights, widths = random_shapes(rng, n, smallest=10)
    blocks = blocks_and_bars(rng, heights, widths)
    inputs, cells = blank(heights, widths), blocks.cells()
    cells.paint(inputs, random_inks(rng, blocks.size)[cells.box])
    outputs = inputs.copy()
    cells.where(~blocks.on_rim(cells)).paint(outputs, BLACK)
    return Pairs(inputs, outputs)


def keep_largest(rng: np.random.Generator, n: int) -> Pairs:
    """Erase every object that has fewer cells than another."""
    inputs, boxes, cells = random_objects(rng, *random_shapes(rng, n, smallest=9))
    sizes = np.bincount(cells.box)
    largest = np.maximum.reduceat(sizes, np.flatnonzero(boxes.first_in_grid()))
    outputs = inputs.copy()
    cells.where((sizes < largest[boxes.grid])[cells.box]).paint(outputs, BLACK)
    return Pairs(inputs, outputs)
