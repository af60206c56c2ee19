"""Grids as an RGB image, in ARC's colours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import PAD, SIDE, Grids

RGB = np.array(
    [
        (0, 0, 0),
        (0, 116, 217),
        (255, 65, 54),
        (46, 204, 64),
        (255, 220, 0),
        (170, 170, 170),
        (240, 18, 190),
        (255, 133, 27),
        (127, 219, 255),
        (135, 12, 37),
        (255, 255, 255),
    ],
    np.uint8,
)
"""The ten colours, then white for padding."""

MARGIN = 1
"""Cells of white on each side of a canvas."""


def draw(columns: Sequence[Grids], cell_pixels: int = 6) -> NDArray[np.uint8]:
    """An image [height, width, 3] whose row i shows grid i of each column, side by side.

    `draw(pairs)` puts inputs beside outputs; `draw([*pairs, predictions])` adds a third column.
    """
    margins = ((0, 0), (MARGIN, MARGIN), (0, 0), (MARGIN, MARGIN))
    table = np.pad(np.stack(columns, axis=2), margins, constant_values=PAD)
    tile = SIDE + 2 * MARGIN
    cells = table.reshape(len(table) * tile, len(columns) * tile)
    return RGB[cells.repeat(cell_pixels, axis=0).repeat(cell_pixels, axis=1)]
