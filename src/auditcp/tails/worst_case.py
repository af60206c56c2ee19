"""The discrepancy of Theorem 6, whose tail is heavier the worse the goal is."""

import numpy as np

from auditcp.tails.pieces import Floats

MAX_EPSILON = 10
"""Well past this, the measure at the atom no longer rises with the goal."""


class WorstCase:
    """Given a goal g ≤ 0, half a power law of exponent 4 + 1/(1 − g), and half an atom at minus
    that law's mean. So its mean is 0 and its variance ε², whatever the goal.
    """

    offset = 0.0
    high = np.inf

    def __init__(self, epsilon: float) -> None:
        self.epsilon = epsilon
        self.variance = epsilon**2

    def survival(self, x: Floats, goal: Floats) -> Floats:
        exponent, minimum, atom = self._given(goal)
        return ((minimum / np.maximum(x, minimum)) ** (exponent - 1) + (x <= atom)) / 2

    def excess(self, x: Floats, goal: Floats) -> tuple[Floats, Floats]:
        exponent, minimum, atom = self._given(goal)
        start = np.maximum(x, minimum)
        first = (minimum / start) ** (exponent - 1) * start / (exponent - 2)
        second = 2 * first * start / (exponent - 3)
        short, lead = start - x, np.maximum(atom - x, 0)
        return (first + short + lead) / 2, (second + short * (2 * first + short) + lead**2) / 2

    def breaks(self, threshold: float) -> Floats:
        """Where the atom and the power law's start reach the threshold, and steps from there."""
        kink, jump = self._reaching(threshold)
        steps = 1.5 ** np.arange(80)
        return np.concatenate([[jump], kink * steps, threshold - 1 + steps])

    def between(self, share: float) -> tuple[float, float]:
        return -self.epsilon, self.epsilon * share ** (-1 / 3)

    def _given(self, goal: Floats) -> tuple[Floats, Floats, Floats]:
        exponent = 4 + 1 / (1 - goal)
        ratio = (exponent - 1) / (exponent - 2)
        minimum = self.epsilon * np.sqrt(2 / (ratio**2 + (exponent - 1) / (exponent - 3)))
        return exponent, minimum, -ratio * minimum

    def _reaching(self, threshold: float) -> Floats:
        """Each moves slowly with the goal, so iterating finds it."""
        x = np.zeros(2)
        for _ in range(200):
            _, minimum, atom = self._given(np.minimum(threshold - x, 0))
            x, last = np.array([minimum[0], atom[1]]), x
            if abs(x - last).max() <= 1e-15 * self.epsilon:
                break
        return x
