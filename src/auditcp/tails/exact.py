"""The goal G among the top α by the measure M = G + ξ, by integration over G."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from auditcp.settings import SettingError, number, whole
from auditcp.tails import search
from auditcp.tails.families import parse_discrepancy, parse_goal
from auditcp.tails.laws import Law
from auditcp.tails.pieces import EPSILON, NODES, WEIGHTS, Floats
from auditcp.tails.worst_case import WorstCase

MIN_ALPHA, MAX_ALPHA = 1e-60, 0.999999
FIRST_ALPHA, MAX_POINTS = 0.9, 10_000
_NEAR = 1e-4
"""Over steps this short, for the tail's scale, a slope is more exact than a difference."""


@dataclass(frozen=True)
class Point:
    alpha: float
    threshold: float
    expected_goal: float
    correlation: float


class _Nodes(NamedTuple):
    """A quadrature over the goal. The last node stands for all that lies beyond the others."""

    goal: Floats
    needed: Floats
    """The discrepancy that takes this goal to the threshold."""
    mass: Floats


def spaced_alphas(points: int, down_to: float) -> list[float]:
    """Those of a whole curve, even in their logarithm."""
    last = number("down_to", down_to, MIN_ALPHA, FIRST_ALPHA)
    return np.geomspace(FIRST_ALPHA, last, whole("points", points, 2, MAX_POINTS)).tolist()


class Proxy:
    """A goal and a discrepancy: each a family's text, or a continuous SciPy distribution.

    `noise_ratio` is ε = sd(ξ) / sd(G), and sets the scale of a discrepancy given as text.
    """

    def __init__(self, goal: Any, discrepancy: Any, noise_ratio: float | None = None) -> None:
        self.goal = parse_goal(goal) if isinstance(goal, str) else Law.of("goal", goal)
        deviation = None
        if noise_ratio is not None:
            deviation = number("noise ratio", noise_ratio, 1e-6, 1e6) * self.goal.variance**0.5
            if not isinstance(discrepancy, str):
                raise SettingError("noise ratio", "cannot rescale a SciPy distribution")
        self.discrepancy: Law | WorstCase = (
            parse_discrepancy(discrepancy, deviation)
            if isinstance(discrepancy, str)
            else Law.of("discrepancy", discrepancy)
        )
        if isinstance(self.discrepancy, WorstCase) and self.goal.name != "negative_exponential":
            raise SettingError("goal", "must be negative_exponential under worst_case")
        self.noise_ratio = math.sqrt(self.discrepancy.variance / self.goal.variance)
        self._offset = self.goal.offset + self.discrepancy.offset
        last = self.goal.knots[-1:]
        self._far_mass = self.goal.survival(last)
        first, second = self.goal.excess(last)
        self._far_goal = last + first / np.maximum(self._far_mass, 1e-300)
        self._far_scatter = float((second - first * (self._far_goal - last))[0])

    def at(self, alpha: float) -> Point:
        return self.curve([alpha])[0]

    def curve(self, alphas: Iterable[float]) -> list[Point]:
        """In the order given."""
        alphas = [number("alpha", alpha, MIN_ALPHA, MAX_ALPHA) for alpha in alphas]
        solved: dict[float, float] = {}
        for alpha in sorted(set(alphas), reverse=True):
            solved[alpha] = self._threshold(alpha, list(solved.items())[-2:])
        return [self._point(solved[alpha], alpha) for alpha in alphas]

    def peak(self) -> Point | None:
        """Where the expected goal is highest, unless it is still at its best at `MIN_ALPHA`."""
        if math.isfinite(self.goal.high + self.discrepancy.high):
            return None  # The top of the measure is then the top of the goal.
        scan = self.curve(
            [MAX_ALPHA, *np.exp(-np.geomspace(1e-3, -math.log(MIN_ALPHA) - 1e-9, 60))]
        )
        goals = np.array([point.expected_goal for point in scan])
        best = int(goals.argmax())
        if goals[best] - goals[-1] <= 1e-9 * math.sqrt(self.goal.variance):
            return None
        low, high = (scan[i].threshold - self._offset for i in (max(best - 1, 0), best + 1))
        return self._point(search.maximum(lambda m: self._point(m).expected_goal, low, high))

    def _threshold(self, alpha: float, neighbours: list[tuple[float, float]]) -> float:
        def surplus(threshold: float) -> float:
            nodes = self._nodes(threshold, *reach)
            share = nodes.mass @ self.discrepancy.survival(nodes.needed, nodes.goal)
            return math.log(share / alpha) if share > 0 else -math.inf

        parts = self.goal, self.discrepancy
        low = sum(part.between(math.sqrt(alpha))[0] for part in parts)
        high = sum(part.between(alpha / 2)[1] for part in parts)
        reach = [part.between(alpha * EPSILON)[1] for part in parts]
        guesses = []
        if len(neighbours) == 2:
            (a0, m0), (a1, m1) = neighbours
            step = (m1 - m0) * math.log(alpha / a1) / math.log(a1 / a0)
            guesses = [m1 + step, m1 + 1.05 * step]
        threshold, miss = search.falling_root(surplus, low, high, guesses)
        ends = [part.high for part in parts]
        if abs(miss) > 1e-7 or sum(ends) - threshold < 1e8 * EPSILON * sum(map(abs, ends)):
            raise SettingError(
                "alpha", f"at {alpha:g}, double precision cannot place the threshold"
            )
        return threshold

    def _nodes(self, threshold: float, max_goal: float = np.inf, max_x: float = np.inf) -> _Nodes:
        """Both coordinates are kept, since near either's zero the other has too few digits."""
        knots, breaks = self.goal.knots, self.discrepancy.breaks(threshold)
        knots, breaks = knots[knots <= max_goal], breaks[breaks <= max_x]
        g = np.concatenate([knots, threshold - breaks])
        x = np.concatenate([threshold - knots, breaks])
        order = np.lexsort((-x, g))
        first, last = np.flatnonzero((order == 0) | (order == len(knots) - 1))
        g, x = g[order[first : last + 1]], x[order[first : last + 1]]
        widths = np.where(abs(g[1:]) <= abs(x[1:]), np.diff(g), -np.diff(x))[:, None]
        goal = (g[:-1, None] + widths * NODES).ravel()
        needed = (x[:-1, None] - widths * NODES).ravel()
        mass = self.goal.density(goal) * (widths * WEIGHTS).ravel()
        return _Nodes(
            np.append(goal, self._far_goal),
            np.append(needed, threshold - self._far_goal),
            np.append(mass, self._far_mass),
        )

    def _point(self, threshold: float, alpha: float | None = None) -> Point:
        goal, needed, mass = self._nodes(threshold)
        survival = self.discrepancy.survival(needed, goal)
        first, second = self.discrepancy.excess(needed, goal)
        share = float(mass @ survival)
        mass = mass / share
        far = self._far_scatter * survival[-1] / share

        prior = self.goal.mean - self.goal.offset
        survival_change, _ = self._changes(threshold - prior, prior - goal, survival, first)
        gain = mass @ ((goal - prior) * survival_change)
        centre = float((mass * survival) @ goal)
        _, excess_change = self._changes(threshold - centre, centre - goal, survival, first)
        covariance = mass @ ((goal - centre) * excess_change) + far
        goal_variance = (mass * survival) @ (goal - centre) ** 2 + far
        measure_variance = mass @ second + far - (mass @ first) ** 2
        correlation = covariance / math.sqrt(goal_variance) / math.sqrt(measure_variance)
        # Of two ways to write one mean, the one that adds less has the smaller rounding error.
        near_prior = abs(gain) < 1e-3 * abs(centre) + 1e-3 * math.sqrt(goal_variance)
        expected = self.goal.mean + gain if near_prior else self.goal.offset + centre
        return Point(
            alpha or share,
            float(threshold + self._offset),
            float(expected),
            float(np.clip(correlation, -1, 1)),
        )

    def _changes(
        self, base: float, steps: Floats, survival: Floats, first: Floats
    ) -> tuple[Floats, Floats]:
        """With S the survival and e the mean excess: S(x) − S(base) and S(x)·(e(x) − e(base)),
        at x = base + steps.

        Far out in a heavy tail these are 1e-20 of the terms, yet they carry the whole answer.
        """
        law, at = self.discrepancy, np.array([base])
        if not isinstance(law, Law) or (level := law.survival(at)[0]) == 0:
            return survival, first
        excess = law.excess(at)[0][0] / level
        survival_change, excess_change = survival - level, first - excess * survival
        near = abs(steps) < _NEAR * min(excess, base - law.knots[0])
        middle = base + steps[near] / 2
        density, remaining = law.density(middle), law.survival(middle)
        slope = density / remaining * law.excess(middle)[0] / remaining - 1
        survival_change[near] = -density * steps[near]
        excess_change[near] = survival[near] * slope * steps[near]
        return survival_change, excess_change
