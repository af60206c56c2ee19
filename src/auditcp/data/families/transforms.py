"""Whole-canvas operations that several rules are made of."""

import numpy as np

from auditcp.data.canvas import PAD, SIDE, Grids, rectangles
from auditcp.data.families.boxes import Boxes, Ints, Mask
from auditcp.data.families.colours import BLACK

INDEX = np.arange(SIDE)


def inked(grids: Grids) -> Mask:
    """The content cells that are not black."""
    return (grids != BLACK) & (grids != PAD)


def overpainted(grids: Grids, mask: Mask, colours: Grids | int) -> Grids:
    # Arithmetic modulo 256 has no branches, and is several times faster than `np.where`.
    return grids + mask * (colours - grids)


def trimmed(grids: Grids, heights: Ints, widths: Ints) -> Grids:
    """Pad everything outside these shapes."""
    return overpainted(grids, ~rectangles(heights, widths), PAD)


def shifted(grids: Grids, down: int, right: int) -> Grids:
    """Move the whole canvas; black comes in at the edges."""

    def span(step: int) -> slice:
        return slice(max(step, 0), SIDE + min(step, 0))

    moved = np.zeros_like(grids)
    moved[:, span(down), span(right)] = grids[:, span(-down), span(-right)]
    return moved


def transposed(grids: Grids) -> Grids:
    return np.ascontiguousarray(grids.swapaxes(1, 2))


def resampled(grids: Grids, rows: Ints, columns: Ints, heights: Ints, widths: Ints) -> Grids:
    """Grids of the given shapes whose cell (y, x) is the old cell (rows[y], columns[x]).

    `rows` and `columns` are [SIDE] or [n, SIDE]; entries beyond the new shape may be anything.
    """
    first_line = SIDE * np.arange(len(grids))[:, None]
    # Gathering whole lines twice is much faster than gathering single cells once.
    for lines in (rows, columns):
        grids = transposed(grids.reshape(-1, SIDE).take(first_line + lines, axis=0, mode="clip"))
    return trimmed(grids, heights, widths)


def cropped(grids: Grids, boxes: Boxes) -> Grids:
    """Cut one box out of each grid."""
    rows, columns = boxes.top[:, None] + INDEX, boxes.left[:, None] + INDEX
    return resampled(grids, rows, columns, boxes.height, boxes.width)


def backwards(lengths: Ints) -> Ints:
    """Lines for `resampled` that run from last to first."""
    return lengths[:, None] - 1 - INDEX


def there_and_back(lengths: Ints) -> Ints:
    """Lines for `resampled` that turn round half way along `lengths`."""
    return np.minimum(INDEX, backwards(lengths))
