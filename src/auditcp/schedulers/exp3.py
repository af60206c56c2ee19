"""Exponential weights for adversarial bandits (equation 16; Auer et al., 2002)."""

import math

import numpy as np
from numpy.typing import NDArray

from auditcp.schedulers.base import Scheduler
from auditcp.schedulers.scaling import QuantileScale
from auditcp.settings import number, one_of

LARGEST_LOG = 1e300  # Keeps log-weights finite whatever the reward.


class Exp3(Scheduler):
    """`feed="quantile"` rescales rewards as the paper's experiments do; `"signed"` is equation 16
    as printed. `eta` defaults to `gamma / sources`.
    """

    state = ("rng", "log_weights", "scale")

    def __init__(
        self,
        sources: int,
        rng: np.random.Generator,
        gamma: float = 0.07,
        eta: float | None = None,
        feed: str = "quantile",
    ) -> None:
        super().__init__(sources, rng)
        self.gamma = number("gamma", gamma, 0, 1, exclusive=True)
        self.eta = self.gamma / sources if eta is None else number("eta", eta, 0, exclusive=True)
        self.rescales = one_of("feed", feed, ("quantile", "signed")) == "quantile"
        self.scale = QuantileScale()
        self.log_weights = np.zeros(sources)

    def probabilities(self) -> NDArray[np.float64]:
        weights = np.exp(self.log_weights)
        return (1 - self.gamma) * weights / weights.sum() + self.gamma / self.sources

    def choose(self) -> int:
        return int(self.rng.choice(self.sources, p=self.probabilities()))

    def update(self, source: int, reward: float) -> None:
        payoff = self.scale(reward) if self.rescales else reward
        change = self.eta * payoff / float(self.probabilities()[source])
        updated = self._updated(source, min(max(change, -LARGEST_LOG), LARGEST_LOG))
        self.log_weights = np.maximum(updated - updated.max(), -LARGEST_LOG)

    def _updated(self, source: int, change: float) -> NDArray[np.float64]:
        updated = self.log_weights.copy()
        updated[source] += change
        return updated


class Exp3S(Exp3):
    """Gives every source `e * alpha / sources` of the total weight at each step, so that it can
    follow a best source that changes.
    """

    def __init__(
        self,
        sources: int,
        rng: np.random.Generator,
        gamma: float = 0.07,
        eta: float | None = None,
        feed: str = "quantile",
        alpha: float = 0.0001,
    ) -> None:
        super().__init__(sources, rng, gamma, eta, feed)
        self.alpha = number("alpha", alpha, 0, 1, exclusive=True)

    def _updated(self, source: int, change: float) -> NDArray[np.float64]:
        shared = math.e * self.alpha * np.exp(self.log_weights).mean()
        return np.logaddexp(super()._updated(source, change), math.log(shared))
