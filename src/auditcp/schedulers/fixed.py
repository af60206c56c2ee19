"""Schedules that ignore the reward."""

import numpy as np

from auditcp.schedulers.base import Scheduler
from auditcp.settings import whole


class Fixed(Scheduler):
    needs_reward = False

    def update(self, source: int, reward: float) -> None:
        pass


class Uniform(Fixed):
    def choose(self) -> int:
        return int(self.rng.integers(self.sources))


class RoundRobin(Fixed):
    state = ("turns",)

    def __init__(self, sources: int, rng: np.random.Generator) -> None:
        super().__init__(sources, rng)
        self.turns = 0

    def choose(self) -> int:
        self.turns += 1
        return (self.turns - 1) % self.sources


class Oracle(RoundRobin):
    """Goes round the learnable sources. It alone is told how many of the last ones are noise."""

    def __init__(self, sources: int, rng: np.random.Generator, noise_sources: int) -> None:
        super().__init__(sources - whole("noise_sources", noise_sources, 0, sources - 1), rng)
