"""Release mechanisms: all that a scheduler ever learns about the reward panel (section 7.5).

A release takes each unit's loss less the initial model's and returns a level, which starts at
zero. The released reward is the fall in that level, so it telescopes under every mechanism.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, Protocol, SupportsFloat

import numpy as np

from auditcp.audit.loss import Losses
from auditcp.settings import flag, number, whole
from auditcp.state import Stateful

MAX_BUDGET = 1_000_000_000


class Changes(Protocol):
    """Each unit's change in loss: an array, or something that knows its mean without a pass."""

    def mean(self) -> SupportsFloat: ...

    def __array__(self) -> Losses: ...


class Release(Stateful, ABC):
    state: ClassVar[tuple[str, ...]] = ("rng",)

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    @abstractmethod
    def level(self, changes: Changes, final: bool) -> float:
        """`final` is true for the run's last query."""


class Naive(Release):
    """The exact mean."""

    def level(self, changes: Changes, final: bool) -> float:
        return float(changes.mean())


class FreshSubsample(Release):
    """The mean over a new random part of the panel at every query."""

    def __init__(self, rng: np.random.Generator, fraction: float = 0.5) -> None:
        super().__init__(rng)
        self.fraction = number("fraction", fraction, 0, 1, exclusive=True)

    def level(self, changes: Changes, final: bool) -> float:
        units = np.asarray(changes)
        size = max(1, int(self.fraction * len(units)))
        return float(units[self.rng.choice(len(units), size, replace=False, shuffle=False)].mean())


class Ladder(Release):
    """Repeats its level until the mean moves by more than `threshold` (Blum and Hardt, 2015).

    The original only follows improvements. Being `two_sided` charges regressions too, at a
    price: a caller who swings the loss on purpose is told the exact mean every time.
    """

    state = ("last",)

    def __init__(
        self, rng: np.random.Generator, threshold: float = 0.02, two_sided: bool = True
    ) -> None:
        super().__init__(rng)
        self.threshold = number("threshold", threshold, 0, exclusive=True)
        self.two_sided = flag("two_sided", two_sided)
        self.last = 0.0

    def level(self, changes: Changes, final: bool) -> float:
        mean = float(changes.mean())
        fall = self.last - mean
        if (abs(fall) if self.two_sided else fall) > self.threshold:
            self.last = mean
        return self.last


class Thresholdout(Release):
    """Repeats its level until the mean is noisily far from it (Dwork and others, 2015).

    The original falls back on a training set's estimate. A release has none, so the last level
    stands in. After `budget` new levels the last one stays for good, as the guarantee requires.
    """

    state = ("rng", "last", "bar", "spent")

    def __init__(
        self,
        rng: np.random.Generator,
        threshold: float = 0.02,
        noise: float = 0.001,
        budget: int | None = None,
    ) -> None:
        super().__init__(rng)
        self.threshold = number("threshold", threshold, 0, exclusive=True)
        self.noise = number("noise", noise, 0, exclusive=True)
        self.budget = None if budget is None else whole("budget", budget, 1, MAX_BUDGET)
        self.last = 0.0
        self.spent = 0
        self.bar = self._new_bar()

    def level(self, changes: Changes, final: bool) -> float:
        if self.spent == self.budget:
            return self.last
        mean = float(changes.mean())
        if abs(mean - self.last) > self.bar + self.rng.laplace(0, 4 * self.noise):
            self.last = mean + self.rng.laplace(0, self.noise)
            self.spent += 1
            self.bar = self._new_bar()
        return self.last

    def _new_bar(self) -> float:
        return self.threshold + self.rng.laplace(0, 2 * self.noise)


class Rounded(Release):
    """The mean, to the nearest multiple of `resolution`."""

    def __init__(self, rng: np.random.Generator, resolution: float = 1 / 16) -> None:
        super().__init__(rng)
        self.resolution = number("resolution", resolution, 1e-12)

    def level(self, changes: Changes, final: bool) -> float:
        return round(float(changes.mean()) / self.resolution, 0) * self.resolution


class OneShot(Release):
    """Nothing until the last query, and then the exact mean."""

    def level(self, changes: Changes, final: bool) -> float:
        return float(changes.mean()) if final else 0.0
