"""The limits of Theorems 1–6, with corrected constants.

ε is sd(ξ) / sd(G). β and γ are the exponents of a power-law discrepancy and goal.
"""

import math

from auditcp.settings import SettingError, number


def exponential_plateau(epsilon: float) -> tuple[float, float]:
    """Theorem 1, which is exact: the α below which the correlation is 0, and the goal there."""
    rate = math.sqrt(12) / epsilon
    reached = -math.expm1(-rate)
    return reached / rate, 1 / reached - 1 / rate


def normal_correlation(alpha: float, epsilon: float) -> float:
    """Theorem 2, for ln(1/α) ≫ 1/(2ε²)."""
    depth = -2 * math.log(number("alpha", alpha, 0, 0.2, exclusive=True))
    return 1 / (epsilon * math.sqrt(depth - math.log(depth * math.tau)))


def power_law_correlation(alpha: float, epsilon: float, beta: float) -> float:
    """Theorem 3, for a uniform goal as α → 0."""
    return -(alpha ** (1 / (number("beta", beta, 3, exclusive=True) - 1))) / ((beta - 2) * epsilon)


def power_law_turn(epsilon: float, beta: float) -> tuple[float, float]:
    """Theorem 4, as ε → 0: the α that only the discrepancy can reach, and the correlation there."""
    number("beta", beta, 3, exclusive=True)
    alpha = epsilon * math.sqrt((beta - 3) / (beta - 1) / 12)
    return alpha, max(-math.sqrt((beta - 3) / (2 * (beta - 2))), -1 / (beta - 2))


def two_power_laws_correlation(alpha: float, epsilon: float, beta: float, gamma: float) -> float:
    """Theorem 5, as α → 0. It is positive for γ − β < 1."""
    gap = number("gamma", gamma, 3, exclusive=True) - number("beta", beta, 3, exclusive=True)
    if any(math.isclose(gap, edge, abs_tol=1e-9) for edge in (0, 1, 2)):
        raise SettingError("gamma", "Theorem 5 does not cover γ − β = 0, 1 or 2")
    if gap < 0:
        return 1.0
    if gap > 2:
        return power_law_correlation(alpha, epsilon, beta)
    k = (beta - 2) / (gamma - 2) * math.sqrt((gamma - 1) * (beta - 3) / (gamma - 3) / (beta - 1))
    c = (gap - 1) / (beta - 2) * k ** ((3 - gamma) / 2)
    return -c * epsilon ** ((1 - gamma) / 2) * alpha ** (gap / (2 * (beta - 1)))


def worst_case_goal(threshold: float, epsilon: float) -> float:
    """Theorem 6: the expected goal above a threshold ≫ ε."""
    return 0.25 - math.sqrt(math.log(number("threshold", threshold, epsilon) / epsilon))
