"""Candidates in order of their measure, and what the goal does among the first k."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from auditcp.tails.pieces import Floats

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Level:
    """The top `count` by the measure, and their mean goal with its interval."""

    alpha: float
    count: int
    threshold: float
    expected_goal: float
    low: float
    high: float

    def signed(self, measure: int, goal: int) -> "Level":
        low, high = sorted((goal * self.low, goal * self.high))
        threshold, expected = measure * self.threshold, goal * self.expected_goal
        return Level(self.alpha, self.count, threshold, expected, low, high)


class Ranking:
    """Equal measures share a rank and are never split, so the order of the rows plays no part."""

    def __init__(self, measure: Floats, goal: Floats) -> None:
        order = np.lexsort((goal, -measure))
        self.measure, self.goal = measure[order], goal[order]
        self._ends = np.append(np.flatnonzero(np.diff(self.measure)) + 1, len(order))
        sizes = np.diff(self._ends, prepend=0)
        self._ranks = np.repeat(self._ends - sizes / 2, sizes)

    def whole(self, count: float) -> int:
        """At least `count`, or all, with no tie split."""
        return int(self._ends[np.searchsorted(self._ends, min(round(count), self._ends[-1]))])

    def counts(self, least: int, per_doubling: int) -> list[int]:
        """Rising from `least` to all."""
        steps = math.ceil(per_doubling * math.log2(max(len(self.goal) / least, 1)))
        return sorted({self.whole(least * 2 ** (i / per_doubling)) for i in range(steps + 1)})

    def level(self, count: int) -> Level:
        top = self.goal[:count]
        mean = float(top.mean())
        reach = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * top.std(ddof=1) / count**0.5)
        threshold = float(self.measure[count - 1])
        return Level(count / len(self.goal), count, threshold, mean, mean - reach, mean + reach)

    def trend(self, count: int) -> float:
        """Among the top `count`, a z-score that is positive if the goal rises with the measure.

        It is the permutation test of goal against rank. Ranks are bounded, so it keeps its level
        under a heavy-tailed goal. The goal keeps its values, since a few disasters move its mean.
        """
        ranks, top = self._ranks[:count], self.goal[:count]
        if ranks[0] == ranks[-1] or np.ptp(top) == 0:
            return 0.0
        return float(-np.corrcoef(ranks, top)[0, 1] * math.sqrt(count - 1))
