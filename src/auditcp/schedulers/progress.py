"""Trains where loss is reaching new lows, or has been given back."""

import numpy as np
from numpy.typing import NDArray

from auditcp.schedulers.base import Scheduler
from auditcp.settings import number, whole

LARGEST_LEVEL = 1e290  # Keeps every sum finite whatever the reward.
SMALLEST_LEVEL = 1 / LARGEST_LEVEL


class Progress(Scheduler):
    """A source's level is the sum of its rewards, and its record the highest level so far.

    Only a new record counts as progress, so forgetting and relearning earns nothing. Every rule
    is relative, so the rewards' unit does not matter.
    """

    state = ("visits", "levels", "records", "pace", "credit")

    def __init__(
        self,
        sources: int,
        rng: np.random.Generator,
        floor: float = 0.04,
        fading: float = 4.0,
        recovery: float = 2.0,
        patience: float = 10.0,
        trials: int = 2,
    ) -> None:
        super().__init__(sources, rng)
        self.floor = number("floor", floor, 0, 1, exclusive=True)
        self.fading = number("fading", fading, 0, 100)
        self.recovery = number("recovery", recovery, 0, 100)
        self.patience = number("patience", patience, 0, exclusive=True)
        self.trials = whole("trials", trials, 1, 10**6)
        self.visits = np.zeros(sources, dtype=np.int64)
        self.levels, self.records, self.pace = np.zeros((3, sources))
        self.credit = rng.random(sources) / sources  # So that position gives no advantage.

    def shares(self) -> NDArray[np.float64]:
        lost = self.records - self.levels
        # A loss that is small beside the usual gain is mostly jitter.
        serious = lost / (lost + self.records.mean() + SMALLEST_LEVEL)
        hope = (self.patience / (self.patience + self.visits)) ** 2
        weights = self.pace + self.recovery * lost * serious * hope
        if self.visits.min() < self.trials or not weights.any():
            return np.full(self.sources, 1 / self.sources)
        return (1 - self.floor) * (weights / weights.sum()) + self.floor / self.sources

    def choose(self) -> int:
        """Takes turns by share, since random draws would leave long gaps."""
        self.credit += self.shares()
        source = int(self.credit.argmax())
        self.credit[source] -= 1
        self.visits[source] += 1
        # After n visits, a rise in the record at visit m counts (m / n) ** fading.
        self.pace[source] *= (1 - 1 / self.visits[source]) ** self.fading
        return source

    def update(self, source: int, reward: float) -> None:
        level = min(max(float(self.levels[source]) + reward, -LARGEST_LEVEL), LARGEST_LEVEL)
        record = max(level, self.records[source])
        self.pace[source] += record - self.records[source]
        self.levels[source], self.records[source] = level, record
