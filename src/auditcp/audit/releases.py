"""Release mechanisms: all that a scheduler ever learns about the reward panel (section 7.5).

A release takes each unit's loss less the initial model's and returns a level, which starts at
zero. The released reward is the fall in that level, so it telescopes under every mechanism.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from auditcp.audit.loss import Losses
from auditcp.settings import number
from auditcp.state import Stateful


class Release(Stateful, ABC):
    state: ClassVar[tuple[str, ...]] = ("rng",)

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    @abstractmethod
    def level(self, changes: Losses, final: bool) -> float:
        """`final` is true for the run's last query."""


class Naive(Release):
    """The exact mean."""

    def level(self, changes: Losses, final: bool) -> float:
        return float(changes.mean())


class FreshSubsample(Release):
    """The mean over a new random part of the panel at every query."""

    def __init__(self, rng: np.random.Generator, fraction: float = 0.5) -> None:
        super().__init__(rng)
        self.fraction = number("fraction", fraction, 0, 1, exclusive=True)

    def level(self, changes: Losses, final: bool) -> float:
        size = max(1, int(self.fraction * len(changes)))
        return float(self.rng.choice(changes, size, replace=False).mean())


class Ladder(Release):
    """Repeats its level until the mean moves by more than `threshold` (Blum and Hardt, 2015).

    The original only follows improvements. This one is two-sided, so regressions are charged.
    """

    state = ("last",)

    def __init__(self, rng: np.random.Generator, threshold: float = 0.02) -> None:
        super().__init__(rng)
        self.threshold = number("threshold", threshold, 0, exclusive=True)
        self.last = 0.0

    def level(self, changes: Losses, final: bool) -> float:
        mean = float(changes.mean())
        if abs(mean - self.last) > self.threshold:
            self.last = mean
        return self.last


class Rounded(Release):
    """The mean, to the nearest multiple of `resolution`."""

    def __init__(self, rng: np.random.Generator, resolution: float = 1 / 16) -> None:
        super().__init__(rng)
        self.resolution = number("resolution", resolution, 0, exclusive=True)

    def level(self, changes: Losses, final: bool) -> float:
        return float(np.round(changes.mean() / self.resolution) * self.resolution)


class OneShot(Release):
    """Nothing until the last query, and then the exact mean."""

    def level(self, changes: Losses, final: bool) -> float:
        return float(changes.mean()) if final else 0.0
