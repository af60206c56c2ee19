"""Rules whose output is made from part of the input."""

import numpy as np

from auditcp.data.canvas import SIDE, Pairs
from auditcp.data.families.boxes import Boxes, random_boxes
from auditcp.data.families.colours import AZURE, GREEN, GREY, random_palettes
from auditcp.data.families.scenes import blank, blobs, pick, picture, random_shapes
from auditcp.data.families.transforms import cropped


def crop_object(rng: np.random.Generator, n: int) -> Pairs:
    """Cut out the smallest rectangle that holds everything that is not black."""
    heights, widths = random_shapes(rng, n)
    boxes = random_boxes(rng, heights, widths, 1, smallest=3, reach=0.6)
    inputs, cells = blank(heights, widths), blobs(rng, boxes)
    cells.paint(inputs, pick(rng, random_palettes(rng, n, 3), cells.box))
    return Pairs(inputs, cropped(inputs, boxes))


def crop_frame(rng: np.random.Generator, n: int) -> Pairs:
    """Cut out what lies inside the azure frame."""
    heights, widths = random_shapes(rng, n, smallest=8)
    inputs = picture(rng, heights, widths, without=AZURE)
    inside = random_boxes(rng, heights - 2, widths - 2, 1, smallest=3, reach=0.7)
    frames = inside._replace(height=inside.height + 2, width=inside.width + 2)
    cells = frames.cells()
    cells.where(frames.on_rim(cells)).paint(inputs, AZURE)
    return Pairs(inputs, cropped(inputs, inside.moved(1, 1)))


def compare_halves(rng: np.random.Generator, n: int) -> Pairs:
    """Overlay the halves on either side of the grey line: green where just one is coloured."""
    heights, widths = random_shapes(rng, n, smallest=5, largest=SIDE // 2 - 1)
    inputs, outputs = blank(heights, 2 * widths + 1), blank(heights, widths)
    left = Boxes.covering(heights, widths)
    left._replace(left=widths, width=np.ones_like(widths)).cells().paint(inputs, GREY)
    halves = left.cells(), left.moved(0, widths + 1).cells()
    coloured = rng.random((2, len(halves[0].box))) < 0.45
    palettes = random_palettes(rng, n, 2, without=GREY)
    for side, half in enumerate(halves):
        half.paint(inputs, coloured[side] * palettes[half.box, side])
    halves[0].paint(outputs, GREEN * (coloured[0] ^ coloured[1]))
    return Pairs(inputs, outputs)
