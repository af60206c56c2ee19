"""Bandits that estimate each source's rescaled reward and mostly take the best."""

import math
from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from auditcp.schedulers.base import Scheduler
from auditcp.schedulers.scaling import QuantileScale
from auditcp.settings import number


class Greedy(Scheduler):
    """Tries every source once, then takes the highest score. Ties fall at random, so that a
    source's position gives it no advantage.
    """

    state = ("rng", "values", "counts", "scale")

    def __init__(self, sources: int, rng: np.random.Generator, memory: float = math.inf) -> None:
        super().__init__(sources, rng)
        self.memory = memory
        self.values = np.zeros(sources)
        self.counts = np.zeros(sources, dtype=np.int64)
        self.scale = QuantileScale()

    @abstractmethod
    def scores(self) -> NDArray[np.float64]: ...

    def choose(self) -> int:
        scores = self.scores() if self.counts.all() else -self.counts
        best = np.flatnonzero(scores == scores.max())
        return int(best[self.rng.integers(len(best))])

    def update(self, source: int, reward: float) -> None:
        self.counts[source] += 1
        error = self.scale(reward) - self.values[source]
        self.values[source] += error / min(self.counts[source], self.memory)


class Ucb(Greedy):
    """The mean reward plus `exploration * sqrt(ln(steps) / count)` (UCB1; Auer et al., 2002)."""

    def __init__(self, sources: int, rng: np.random.Generator, exploration: float = 1.0) -> None:
        super().__init__(sources, rng)
        self.exploration = number("exploration", exploration, 0)

    def scores(self) -> NDArray[np.float64]:
        return self.values + self.exploration * np.sqrt(math.log(self.counts.sum()) / self.counts)


class EpsilonGreedy(Greedy):
    """A random source with probability `epsilon`; else the best over its last `memory` or so."""

    def __init__(
        self, sources: int, rng: np.random.Generator, epsilon: float = 0.1, memory: float = 10
    ) -> None:
        super().__init__(sources, rng, number("memory", memory, 1))
        self.epsilon = number("epsilon", epsilon, 0, 1)

    def scores(self) -> NDArray[np.float64]:
        return np.zeros(self.sources) if self.rng.random() < self.epsilon else self.values
