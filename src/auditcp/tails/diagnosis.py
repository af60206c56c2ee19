"""From samples of a measure and a goal: does selecting harder by the measure still help?"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from auditcp.settings import SettingError
from auditcp.tails.pieces import Floats
from auditcp.tails.ranking import Level, Ranking
from auditcp.tails.shapes import Tail, fit_tail, tail_count

Verdict = Literal["harmful", "plateau", "improving", "inconclusive"]
VERDICTS: tuple[Verdict, ...] = ("harmful", "plateau", "improving", "inconclusive")

MIN_TOP = 30
ROWS_TO_WARN, ROWS_TO_REASSURE = 300, 1000
FALSE_ALARMS = 0.02
"""The chance of finding a fall where there is none, shared among all the levels tried."""
_RISE = 2.0
_DEPENDENCE = 3.3
_LARGEST = 1e100


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    reason: str
    stop: Level | None
    """The hardest selection worth making, if the sample shows one."""
    rows: int
    correlation: float
    discrepancy_tail: Tail | None
    goal_tail: Tail | None
    curve: list[Level]
    """From every row down to the top 30."""
    discrepancy_quantiles: list[float]
    """At each α of the curve, how far above its median the discrepancy's own top α starts."""


def diagnose(
    measure: ArrayLike,
    goal: ArrayLike,
    *,
    lower_measure: bool = False,
    lower_goal: bool = False,
) -> Diagnosis:
    """One value of each for every candidate, drawn independently. They may differ in units.

    The flags say that lower is better. Figures come back in the columns' own units and signs.
    """
    signs = (-1 if lower_measure else 1), (-1 if lower_goal else 1)
    measures, goals = signs[0] * _column("measure", measure), signs[1] * _column("goal", goal)
    if len(measures) != len(goals):
        raise SettingError("goal", f"has {len(goals):,} values for {len(measures):,} measures")
    evidence = _Evidence(Ranking(measures, goals))
    verdict, reason, stop = evidence.judge()
    curve = evidence.levels[::-1]
    median, *quantiles = np.quantile(evidence.noise, [0.5, *(1 - level.alpha for level in curve)])
    return Diagnosis(
        verdict,
        reason,
        stop and stop.signed(*signs),
        len(goals),
        evidence.correlation * math.prod(signs),
        evidence.noise_tail,
        evidence.goal_tail,
        [level.signed(*signs) for level in curve],
        [float(quantile - median) for quantile in quantiles],
    )


def _column(name: str, given: ArrayLike) -> Floats:
    values = np.asarray(given, dtype=np.float64)
    if values.ndim != 1 or not (abs(values) < _LARGEST).all():
        raise SettingError(name, f"must be one column of finite numbers below {_LARGEST:g}")
    if len(values) < 2 or np.ptp(values) < 1 / _LARGEST:
        raise SettingError(name, "has no two different values, so there is nothing to compare")
    return values


class _Evidence:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        measure, goal = ranking.measure, ranking.goal
        self.rows = len(goal)
        self.levels = [ranking.level(count) for count in ranking.counts(MIN_TOP, 4)]
        self.trends = {count: ranking.trend(count) for count in ranking.counts(MIN_TOP, 1)}
        self.correlation = float(np.corrcoef(measure, goal)[0, 1])
        # A residual, unlike M − G, does not need the two in the same units.
        self.noise = measure - self.correlation * measure.std() / goal.std() * goal
        exact = self.noise.std() < 1e-9 * measure.std()
        self.noise_tail, self.goal_tail = None if exact else fit_tail(self.noise), fit_tail(goal)

    def judge(self) -> tuple[Verdict, str, Level | None]:
        if self.rows < ROWS_TO_WARN:
            return "inconclusive", f"{self.rows} rows are too few; it takes {ROWS_TO_WARN}.", None
        if fall := self.fall():
            best = max(self.levels, key=lambda level: level.expected_goal)
            return "harmful", self.harm(fall), best
        if self.rows < ROWS_TO_REASSURE:
            reason = f"No harm shows in {self.rows} rows, but it takes {ROWS_TO_REASSURE:,}"
            return "inconclusive", f"{reason} to reassure.", None
        if doubt := self.doubt():
            return "inconclusive", f"No harm shows in these rows, but {doubt}.", None
        top = self.ranking.whole(tail_count(self.rows))
        if self.ranking.trend(top) > _RISE:
            reason = f"The goal still improves with the measure {self.among(top)}."
            return "improving", reason + self.caveat(), None
        rising = [count for count, z in self.trends.items() if count > top and z > _RISE]
        flat = max([top, *(k for k in self.trends if k < min(rising, default=math.inf))])
        reason = f"No gain or loss from a better measure shows {self.among(flat)}."
        return "plateau", reason + self.caveat(), self.ranking.level(flat)

    def fall(self) -> int | None:
        """The count among which the goal most clearly falls, unless it recovers further up."""
        limit = -ndtri(FALSE_ALARMS / len(self.trends))

        def recovers(count: int) -> bool:
            rises = any(z > limit for k, z in self.trends.items() if k < count)
            return rises and self.levels[0].expected_goal > self.ranking.goal[:count].mean()

        falls = [count for count, z in self.trends.items() if z < -limit and not recovers(count)]
        return min(falls, key=self.trends.__getitem__, default=None)

    def harm(self, count: int) -> str:
        reason = f"A better measure goes with a worse goal {self.among(count)}."
        if self.trends[self.rows] < -_RISE:
            reason += " That holds over all rows: is lower better in one of the columns?"
        return reason

    def doubt(self) -> str | None:
        """Why the tails forbid reassurance."""
        noise, goal = self.noise_tail, self.goal_tail
        if noise is None:
            return None
        if not noise.stable:
            return "the discrepancy's tail changes shape with the number of values fitted"
        if not noise.heavy:
            return None
        heavy = "the discrepancy's tail is heavy over the observed range"
        if goal is None or not goal.heavy or self.lead(noise, goal) > 1:
            return f"{heavy}, and heavier than the goal's: a turn may lie beyond the sample"
        if self.outliers_have_poor_goals():
            return f"{heavy}, and its largest values go with poor goals"
        return None

    def caveat(self) -> str:
        if self.noise_tail and self.noise_tail.heavy:
            return " The discrepancy's tail is heavy, but not clearly heavier than the goal's."
        return ""

    def outliers_have_poor_goals(self) -> bool:
        goals = np.sort(self.ranking.goal)
        theirs = self.ranking.goal[np.argsort(self.noise)[-tail_count(self.rows) :]]
        ranks = (np.searchsorted(goals, theirs) + np.searchsorted(goals, theirs, "right")) / 2
        return bool((0.5 - ranks.mean() / self.rows) * math.sqrt(12 * len(theirs)) > _DEPENDENCE)

    def among(self, count: int) -> str:
        share, z = 100 * count / self.rows, self.ranking.trend(count)
        return f"among the top {share:.3g}% ({count:,} rows, z = {z:.1f})"

    @staticmethod
    def lead(noise: Tail, goal: Tail) -> float:
        """In standard errors."""
        return (noise.shape - goal.shape) / math.hypot(noise.standard_error, goal.standard_error)
