import numpy as np

from auditcp.data.custom import CustomFamily


class Stripes(CustomFamily):
    """Each colour of the top row runs down its column."""

    def __init__(self, largest: int) -> None:
        self.largest = largest

    def pair(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        height, width = rng.integers(2, self.largest + 1, size=2)
        grid = np.zeros((height, width), int)
        grid[0] = rng.integers(10, size=width)
        return grid, np.tile(grid[0], (height, 1))
