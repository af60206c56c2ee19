"""The paper's six settings, with the parameters of its figures where it gives them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from auditcp.tails import theorems
from auditcp.tails.exact import Point

Limits = dict[str, float]
"""By the name of a `Point`'s field: what a theorem says of it, where it says anything."""


class Setting(NamedTuple):
    goal: str
    discrepancy: str
    noise_ratio: float
    theorem: str = ""
    limits: Callable[[Point, float], Limits] = lambda point, epsilon: {}
    turn: Callable[[float], tuple[float, float]] | None = None
    """Theorem 4, where it applies."""


BETA, GAMMA = 3.5, 7.0
_HEAVY = f"power_law:exponent={BETA}"


def _exponential(point: Point, epsilon: float) -> Limits:
    start, goal = theorems.exponential_plateau(epsilon)
    return {"expected_goal": goal, "correlation": 0.0} if point.alpha <= start else {}


def _normal(point: Point, epsilon: float) -> Limits:
    if point.alpha >= 0.2:
        return {}
    return _correlation(theorems.normal_correlation(point.alpha, epsilon))


def _power_law(point: Point, epsilon: float) -> Limits:
    return _correlation(theorems.power_law_correlation(point.alpha, epsilon, BETA))


def _two_power_laws(point: Point, epsilon: float) -> Limits:
    return _correlation(theorems.two_power_laws_correlation(point.alpha, epsilon, BETA, GAMMA))


def _worst_case(point: Point, epsilon: float) -> Limits:
    if point.threshold < epsilon:
        return {}
    return {"expected_goal": theorems.worst_case_goal(point.threshold, epsilon)}


def _correlation(limit: float) -> Limits:
    return {"correlation": limit} if abs(limit) <= 1 else {}


SETTINGS = {
    "exponential": Setting("uniform", "exponential", 1 / 256, "Theorem 1", _exponential),
    # At the paper's 1/256, Theorem 2 would start near α = e^−32768.
    "normal": Setting("normal", "normal", 1 / 2, "Theorem 2", _normal),
    "power_law": Setting(
        "uniform",
        _HEAVY,
        1 / 256,
        "Theorem 3",
        _power_law,
        partial(theorems.power_law_turn, beta=BETA),
    ),
    "power_law_goal": Setting(
        f"power_law:exponent={GAMMA}", _HEAVY, 1 / 256, "Theorem 5", _two_power_laws
    ),
    # Figure 6's noise: its ε of 1/4 is the sd of the discrepancy alone.
    "lognormal": Setting("uniform", "lognormal", 12**0.5 / 4),
    "worst_case": Setting("negative_exponential", "worst_case", 1 / 10, "Theorem 6", _worst_case),
}
