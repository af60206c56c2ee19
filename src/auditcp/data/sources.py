"""A source's pairs for one seed: an endless training stream, and those set aside for panels."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import Pairs, join
from auditcp.data.formats.reading import folded
from auditcp.seeds import random_stream

Role = Literal["held_back", "monitor", "reward"]
Family = Callable[[np.random.Generator, int], Pairs]

GENERATED_BLOCK = 128  # Large enough to hide NumPy's cost per call.


class Source(ABC):
    """The stream is cut into blocks, each a pure function of seed, name and block number."""

    def __init__(self, name: str, seed: int, block_size: int) -> None:
        self.name = name
        self.seed = seed
        self.block_size = block_size

    def stream(self, start: int, count: int) -> Pairs:
        """Training pairs number `start` to `start + count`."""
        size, stop = self.block_size, start + count
        return join(
            self._from_block(block, slice(max(start - block * size, 0), stop - block * size))
            for block in range(start // size, (stop - 1) // size + 1)
        )

    @abstractmethod
    def panel(self, role: Role, count: int) -> Pairs:
        """One pair from each of `count` units that belong to `role` alone."""

    @abstractmethod
    def _from_block(self, block: int, rows: slice) -> Pairs: ...


class GeneratedSource(Source):
    """Fresh pairs for ever. Each role has a random stream of its own."""

    def __init__(self, name: str, seed: int, family: Family) -> None:
        super().__init__(name, seed, GENERATED_BLOCK)
        self.family = family
        self._block = lru_cache(maxsize=1)(partial(self._generate, "train"))

    def panel(self, role: Role, count: int) -> Pairs:
        blocks = range((count - 1) // self.block_size + 1)
        return join(self._generate(role, block) for block in blocks).take(slice(count))

    def _from_block(self, block: int, rows: slice) -> Pairs:
        return self._block(block).take(rows)

    def _generate(self, role: str, block: int) -> Pairs:
        return self.family(random_stream(self.seed, role, self.name, block), self.block_size)


class PoolSource(Source):
    """A finite pool, split by row. Training goes through its rows in a new order each time."""

    def __init__(
        self,
        name: str,
        seed: int,
        pairs: Pairs,
        training_rows: NDArray[np.int64],
        panel_rows: dict[Role, NDArray[np.int64]],
    ) -> None:
        super().__init__(name, seed, len(training_rows))
        self.pairs = pairs
        self.training_rows = training_rows
        self.panel_rows = panel_rows
        self._order = lru_cache(maxsize=1)(self._shuffle)

    def panel(self, role: Role, count: int) -> Pairs:
        return self.pairs.take(self.panel_rows[role][np.arange(count)])

    def _from_block(self, block: int, rows: slice) -> Pairs:
        return self.pairs.take(self._order(block)[rows])

    def _shuffle(self, block: int) -> NDArray[np.int64]:
        rng = random_stream(self.seed, "train", folded(self.name), block)
        return rng.permutation(self.training_rows)
