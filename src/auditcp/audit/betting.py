"""Lower confidence bounds on the mean of independent values in [−1, 1], by betting.

A gambler who stakes on every value to exceed its true mean expects no profit, so multiplying
their wealth by 1/δ refutes that mean. The best stake depends on the true spread, which the sample
confines to a range; a mean is refuted only if every stake in that range wins. The bounds read a
few symmetric figures, so the order of the values cannot matter. docs/guarantees.md has the proofs.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_RISK = 0.75
"""The largest share of its wealth that one bet can lose."""
SPREAD_SHARE = 0.05
"""The share of δ that each end of the spread's range takes."""

HALVINGS = 44
ROUNDS = 50
TOLERANCE = 1e-6


class Pooled(NamedTuple):
    """Values whose distributions may differ. The bound is on the average of their means."""

    n: int
    mean: float
    spread: float
    least: float

    @classmethod
    def of(cls, values: NDArray[np.float64]) -> "Pooled":
        mean = np.clip(values.mean(), values.min(), values.max())  # Rounding can overstep.
        return cls(len(values), float(mean), float(values.std()), float(values.min()))

    def lower_mean(self, surprise: float) -> float:
        """The true mean is below this with probability at most δ = exp(−`surprise`)."""
        goal, doubt = _shares(surprise)
        bound = -1.0
        # A better bound narrows the spread's range, which gives a better bound. Every round rests
        # on the same three events, so repeating costs nothing, and any round's bound is valid.
        for _ in range(ROUNDS):
            margin = (1 + max(abs(bound), abs(self.mean))) * math.sqrt(doubt / self.n)
            around_truth = math.hypot(self.spread, self.mean - bound)
            stakes = _stakes(self.spread, around_truth, margin, self.n, goal)
            better = min(self._refuted_up_to(stake, goal) for stake in stakes)
            if better - bound <= TOLERANCE * (self.mean - bound):
                break
            bound = better
        return bound

    def _refuted_up_to(self, stake: float, goal: float) -> float:
        # Of all samples with these figures, one with just two values wins least, as the
        # logarithm's third derivative is positive.
        ratio = self.spread / (self.mean - self.least) if self.mean > self.least else 0.0
        high, chance_of_high = self.mean + self.spread * ratio, 1 / (1 + ratio**2)

        def wins(mean: float) -> bool:
            capped = min(stake, MAX_RISK / (1 + mean))
            lost, won = (math.log1p(capped * (value - mean)) for value in (self.least, high))
            return self.n * (lost + chance_of_high * (won - lost)) >= goal

        return _last(wins, -1.0, self.mean)


class ByFamily(NamedTuple):
    """Values that are alike within a family. The bound is on the average of the families' means.

    Each is weighted so that all families count equally, and bets against the mean of its family's
    earlier values, so differences between families cost nothing.
    """

    n: int
    mean: float
    spread: float
    """Within families."""
    families: int
    max_weight: float
    miss: float
    """The mean squared, weighted distance from the earlier values' mean, over all orders."""

    @classmethod
    def of(cls, values: NDArray[np.float64], families: NDArray[np.intp]) -> "ByFamily":
        """`families` numbers them from 0, leaving none out."""
        counts = np.bincount(families)
        means = np.bincount(families, values) / counts
        squares = np.bincount(families, (values - means[families]) ** 2)
        variances = squares / np.maximum(1, counts - 1)
        weights = counts.mean() / counts
        # The first value is measured from 0, and the one after k others misses by (1 + 1/k) s².
        later = np.cumsum(np.append(0, 1 + 1 / np.arange(1, counts.max())))[counts - 1]
        misses = means**2 + squares / counts + later * variances
        pairs = counts // 2
        return cls(
            n=len(values),
            mean=float(means.mean()),
            spread=math.sqrt(pairs @ variances / max(1, pairs.sum())),
            families=len(counts),
            max_weight=float(weights.max()),
            miss=float(weights**2 @ misses / len(values)),
        )

    def lower_mean(self, surprise: float) -> float:
        """The true mean is below this with probability at most δ = exp(−`surprise`)."""
        goal, doubt = _shares(surprise)
        spare = self.n - self.families
        margin = 2 * math.sqrt(doubt / spare) if spare > 0 else math.inf
        reach = 2 * self.max_weight

        def slack(stake: float) -> float:
            risk = min(1 / (1 + 1 / (stake * reach)), MAX_RISK)  # Bernstein's choice.
            drag = (-math.log1p(-risk) - risk) * self.miss / reach**2
            return (goal / self.n + drag) * reach / risk

        stakes = _stakes(self.spread, self.spread, margin, self.n, goal)
        return max(-1.0, self.mean - max(map(slack, stakes)))


def _shares(surprise: float) -> tuple[float, float]:
    """The logarithm of 1/δ for the bet's share of δ, and for each end of the spread's range."""
    return surprise - math.log1p(-2 * SPREAD_SHARE), surprise - math.log(SPREAD_SHARE)


def _stakes(low: float, high: float, margin: float, n: int, goal: float) -> list[float]:
    """Those that suit the ends of the true spread's range, given the sample's range.

    Log wealth is concave in the stake: if these two win, so does every stake between them.
    """
    spreads = low - margin / math.sqrt(2), min(1.0, high + margin)
    return [math.sqrt(2 * goal / n) / spread if spread > 0 else math.inf for spread in spreads]


def _last(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Bisection that errs towards `low`."""
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        if middle == low:
            break
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
