"""Rules that change colours and leave every shape where it is."""

import numpy as np

from auditcp.data.canvas import PAD, SIDE, Grids, Pairs
from auditcp.data.families.boxes import Ints, separate_boxes
from auditcp.data.families.colours import GREY, random_inks, random_palettes
from auditcp.data.families.scenes import draw_objects, pick, picture, random_shapes
from auditcp.data.families.transforms import overpainted, trimmed

_NEW_COLOUR = np.array([0, 5, 6, 4, 7, 8, 9, 3, 1, 2, PAD], np.uint8)


def permute_colours(rng: np.random.Generator, n: int) -> Pairs:
    """Every colour but black becomes a fixed other one."""
    inputs = picture(rng, *random_shapes(rng, n))
    return Pairs(inputs, _NEW_COLOUR.take(inputs))


def paint_by_corner(rng: np.random.Generator, n: int) -> Pairs:
    """Grey cells take the colour of the top left cell."""
    inputs = _objects_to_paint(rng, *random_shapes(rng, n, smallest=8))
    inputs[:, 0, 0] = random_inks(rng, n, without=GREY)
    return Pairs(inputs, overpainted(inputs, inputs == GREY, inputs[:, :1, :1]))


def paint_by_row(rng: np.random.Generator, n: int) -> Pairs:
    """Grey cells take the colour of the first cell in their row."""
    heights, widths = random_shapes(rng, n, smallest=8)
    inputs = _objects_to_paint(rng, heights, widths)
    palettes = random_palettes(rng, n, 4, without=GREY)
    inputs[:, :, 0] = pick(rng, palettes, np.repeat(np.arange(n), SIDE)).reshape(n, SIDE)
    inputs = trimmed(inputs, heights, widths)
    return Pairs(inputs, overpainted(inputs, inputs == GREY, inputs[:, :, :1]))


def _objects_to_paint(rng: np.random.Generator, heights: Ints, widths: Ints) -> Grids:
    """Objects, most of them grey, that leave the first column free for a key."""
    boxes = separate_boxes(rng, heights, widths - 1, most=6, reach=0.4).moved(0, 1)
    colours = random_inks(rng, boxes.size)
    colours[boxes.first_in_grid() | (rng.random(boxes.size) < 0.5)] = GREY
    return draw_objects(rng, heights, widths, boxes, colours).grids
