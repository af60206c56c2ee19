"""Rewards of any size, mapped to the [0, 1] that bandits assume. Never reported as progress."""

import bisect

from auditcp.state import Stateful

WINDOW = 4096
WARM_UP = 32
LOW_QUANTILE, HIGH_QUANTILE = 0.05, 0.95


class QuantileScale(Stateful):
    """Places a reward between the 5% and 95% quantiles of the last `WINDOW`, itself included."""

    state = ("recent", "ordered")

    def __init__(self) -> None:
        self.recent: list[float] = []
        self.ordered: list[float] = []

    def __call__(self, reward: float) -> float:
        reward /= 2  # The difference of two halves cannot overflow.
        self.recent.append(reward)
        bisect.insort(self.ordered, reward)
        if len(self.recent) > WINDOW:
            del self.ordered[bisect.bisect_left(self.ordered, self.recent.pop(0))]
        low, high = self._quantile(LOW_QUANTILE), self._quantile(HIGH_QUANTILE)
        # A coarse release pays mostly zeros, so the quantiles meet; its rare moves still count.
        if len(self.recent) < WARM_UP or low == reward == high:
            return 0.5
        if low < reward < high:
            return (reward - low) / (high - low)
        return float(reward >= high)

    def _quantile(self, share: float) -> float:
        below, fraction = divmod(share * (len(self.ordered) - 1), 1)
        neighbours = self.ordered[int(below) : int(below) + 2]
        return neighbours[0] + fraction * (neighbours[-1] - neighbours[0])
