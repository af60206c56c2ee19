"""Signed accounting on one sealed panel (Definition 2 and Theorem 1)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from auditcp.audit.loss import Losses, checked
from auditcp.audit.releases import Release
from auditcp.state import Stateful


class Payment(NamedTuple):
    raw: float
    """The reward as it is booked."""
    released: float
    """What the scheduler is told."""
    by_source: tuple[float, ...] = ()
    """At a settlement, each source's part of `released`."""

    def owed(self, trained: int) -> Iterable[tuple[int, float]]:
        """The scheduler's updates: a source and its released reward."""
        return enumerate(self.by_source) if self.by_source else [(trained, self.released)]


class Ledger(Stateful):
    """Turns successive per-unit losses into rewards.

    The raw rewards and `drift` add up to `gain`, the first less the last mean loss.
    """

    state = ("release", "initial", "latest", "offsets", "level")

    def __init__(self, release: Release, initial: Losses) -> None:
        self.release = release
        self.initial = checked(initial)
        self.latest = self.initial
        self.offsets = np.zeros_like(self.initial)
        self.level = 0.0

    @property
    def gain(self) -> float:
        return float(self.initial.mean() - self.latest.mean())

    @property
    def drift(self) -> float:
        return 0.0 - float(self.offsets.mean())

    def post(self, losses: Losses, final: bool = False) -> Payment:
        """Pay for the fall in loss since the last entry."""
        losses = checked(losses)
        level = self.release.level(losses - self.initial - self.offsets, final)
        payment = Payment(float(self.latest.mean() - losses.mean()), self.level - level)
        self.latest, self.level = losses, level
        return payment

    def quote(self, losses: Losses) -> float:
        """The released reward of a trial model. The release is queried, but nothing is booked."""
        return self.level - self.release.level(checked(losses) - self.initial - self.offsets, False)

    def rescore(self, losses: Losses) -> None:
        """Book new losses of the same model, as other hardware gives, without paying for them."""
        losses = checked(losses)
        self.offsets = self.offsets + (losses - self.latest)
        self.latest = losses
