"""Boxes on a batch of canvases, and the cells inside them.

Both are flat lists over the whole batch, so drawing costs in proportion to what is drawn and
grids can hold different numbers of objects without a loop over grids.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from auditcp.data.canvas import CELLS, SIDE, Grids

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Cells(NamedTuple):
    box: Ints
    row: Ints
    """Counted from the box's corner, like `column`."""
    column: Ints
    position: Ints
    """The index into the flattened batch of canvases."""

    def where(self, keep: Mask) -> "Cells":
        kept = np.flatnonzero(keep)
        return Cells(*(field[kept] for field in self))

    def paint(self, grids: Grids, colours: ArrayLike) -> None:
        """Set the cells to one colour, or to one each. Later boxes cover earlier ones."""
        grids.put(self.position, np.asarray(colours, np.uint8))


class Boxes(NamedTuple):
    grid: Ints
    top: Ints
    left: Ints
    height: Ints
    width: Ints

    @classmethod
    def covering(cls, heights: Ints, widths: Ints) -> "Boxes":
        """One box over the whole of each grid."""
        origin = np.zeros_like(heights)
        return cls(np.arange(len(heights)), origin, origin, heights, widths)

    @property
    def size(self) -> int:
        return len(self.grid)

    def where(self, keep: Mask) -> "Boxes":
        return Boxes(*(field[keep] for field in self))

    def moved(self, down: Ints | int, right: Ints | int) -> "Boxes":
        return self._replace(top=self.top + down, left=self.left + right)

    def first_in_grid(self) -> Mask:
        return np.diff(self.grid, prepend=-1) != 0

    def cells(self) -> Cells:
        areas = self.height * self.width
        box = np.repeat(np.arange(self.size), areas)
        rank = np.arange(len(box)) - (areas.cumsum() - areas)[box]
        row, column = np.divmod(rank, self.width[box])
        corner = self.grid * CELLS + self.top * SIDE + self.left
        return Cells(box, row, column, corner[box] + row * SIDE + column)

    def on_rim(self, cells: Cells) -> Mask:
        """Which of these boxes' cells lie in an outermost row or column."""
        last_row, last_column = (self.height - 1)[cells.box], (self.width - 1)[cells.box]
        on_side = (cells.column == 0) | (cells.column == last_column)
        return on_side | (cells.row == 0) | (cells.row == last_row)


def random_boxes(
    rng: np.random.Generator,
    heights: Ints,
    widths: Ints,
    counts: Ints | int,
    smallest: int = 1,
    reach: float = 0.5,
) -> Boxes:
    """`counts` boxes in each grid, free to overlap, with sides up to `reach` of the grid's."""
    grid = np.repeat(np.arange(len(heights)), counts)
    room = np.stack([heights[grid], widths[grid]])
    largest = np.maximum(np.ceil(room * reach).astype(np.int64), smallest)
    sides = rng.integers(smallest, largest + 1)
    return Boxes(grid, *rng.integers(room - sides + 1), *sides)


def separate_boxes(
    rng: np.random.Generator,
    heights: Ints,
    widths: Ints,
    most: Ints | int,
    smallest: int = 2,
    reach: float = 0.35,
    bars: int = 0,
) -> Boxes:
    """From one to `most` boxes in each grid, of which no two touch, even at a corner.

    The last `bars` attempts are one cell thick, to fit in the room that the others leave.
    """
    attempts = 20
    tried = random_boxes(rng, heights, widths, attempts, smallest, reach)
    tried.height.reshape(-1, attempts)[:, attempts - bars :: 2] = 1
    tried.width.reshape(-1, attempts)[:, attempts - bars + 1 :: 2] = 1
    # Grids go on the last axis, where NumPy's inner loops are long.
    top, left, height, width = (
        field.reshape(-1, attempts).T.astype(np.int8, order="C") for field in tried[1:]
    )
    reaches = (top[:, None] <= top + height) & (left[:, None] <= left + width)
    touches = reaches & reaches.swapaxes(0, 1)
    kept = np.zeros(top.shape, np.bool_)
    for attempt in range(attempts):
        kept[attempt] = ~(touches[attempt] & kept).any(axis=0)
    kept &= kept.cumsum(axis=0) <= most
    return tried.where(kept.T.ravel())
