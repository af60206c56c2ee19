"""Rules that sum a whole grid up in a few cells."""

import numpy as np

from auditcp.data.canvas import CELLS, COLOURS, Pairs
from auditcp.data.families.boxes import separate_boxes
from auditcp.data.families.colours import BLACK, BLUE, random_inks, random_palettes
from auditcp.data.families.scenes import blank, draw_objects, pick, random_shapes, sprinkle
from auditcp.data.families.transforms import inked


def commonest_colour(rng: np.random.Generator, n: int) -> Pairs:
    """One cell, in the colour other than black that covers the most cells."""
    heights, widths = random_shapes(rng, n, smallest=8)
    palettes = random_palettes(rng, n, 3)
    boxes = separate_boxes(rng, heights, widths, most=6)
    inputs = draw_objects(rng, heights, widths, boxes, pick(rng, palettes, boxes.grid)).grids
    sprinkle(rng, inputs, heights, widths, rng.integers(4, 2 * widths), palettes)

    position = np.flatnonzero(inked(inputs))
    grid, colour = position // CELLS, inputs.take(position)
    counts = np.bincount(grid * COLOURS + colour, minlength=n * COLOURS).reshape(n, COLOURS)
    # A tie is broken in the input: one of the leaders, at random, stays in the scene.
    winners = (counts + rng.random(counts.shape)).argmax(axis=1)
    tied = (counts[grid, colour] == counts.max(axis=1)[grid]) & (colour != winners[grid])
    inputs.put(position[tied], BLACK)

    outputs = blank(*np.ones((2, n), np.int64))
    outputs[:, 0, 0] = winners
    return Pairs(inputs, outputs)


def count_objects(rng: np.random.Generator, n: int) -> Pairs:
    """A 3×3 tally with one blue cell for each object, in reading order."""
    heights, widths = random_shapes(rng, n, smallest=10)
    boxes = separate_boxes(rng, heights, widths, most=rng.integers(2, 10, n), reach=0.25)
    inputs = draw_objects(rng, heights, widths, boxes, random_inks(rng, boxes.size)).grids
    outputs = blank(*np.full((2, n), 3))
    tally = np.arange(9).reshape(3, 3) < np.bincount(boxes.grid)[:, None, None]
    outputs[:, :3, :3] = BLUE * tally
    return Pairs(inputs, outputs)
