"""ARC's colours by name, and random choices among them."""

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import COLOURS

BLACK, BLUE, RED, GREEN, YELLOW, GREY, MAGENTA, ORANGE, AZURE, MAROON = range(COLOURS)


def _inks(without: int) -> NDArray[np.uint8]:
    return np.array([colour for colour in range(BLUE, COLOURS) if colour != without], np.uint8)


def random_inks(rng: np.random.Generator, count: int, without: int = BLACK) -> NDArray[np.uint8]:
    """Independent colours, never black and never `without`."""
    return rng.choice(_inks(without), count)


def random_palettes(
    rng: np.random.Generator, n: int, size: int, without: int = BLACK
) -> NDArray[np.uint8]:
    """`size` different colours for each of `n` grids, never black and never `without`."""
    return rng.permuted(np.tile(_inks(without), (n, 1)), axis=1)[:, :size]
