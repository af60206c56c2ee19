from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from auditcp.state import Stateful


class Scheduler(Stateful, ABC):
    """Picks among `sources` sources. It is given their number and released rewards, no more."""

    state: ClassVar[tuple[str, ...]] = ("rng",)
    needs_reward: ClassVar[bool] = True

    def __init__(self, sources: int, rng: np.random.Generator) -> None:
        self.sources = sources
        self.rng = rng

    @abstractmethod
    def choose(self) -> int:
        """The source to train on next."""

    @abstractmethod
    def update(self, source: int, reward: float) -> None:
        """Learn what the last choice paid. A settlement calls this once for every source."""
