"""Section 4.1: a recommender tuned on a model of its user that underrates their addiction."""

import numpy as np

from auditcp.tails.pieces import Floats

PREFERENCE = 0.2
ROUNDS = 100
SOFTENING = 1e-5
GOAL_ANCHOR, MEASURE_ANCHOR = 5.0, 50.0
"""How many rounds of content it takes to weigh as much as the user's own preference."""


def draw_step_sizes(rng: np.random.Generator, count: int) -> Floats:
    return rng.lognormal(0, 3, count)


def scores(step_sizes: Floats) -> tuple[Floats, Floats]:
    """Each recommender's measure and goal."""
    return satisfaction(step_sizes, MEASURE_ANCHOR), satisfaction(step_sizes, GOAL_ANCHOR)


def satisfaction(step_sizes: Floats, anchor: float) -> Floats:
    """For each recommender, the mean closeness of its content to the user's own preference."""
    content, consumed, total = np.zeros((3, len(step_sizes)))
    for t in range(1, ROUNDS + 1):
        total += 1 / (SOFTENING + (PREFERENCE - content) ** 2)
        consumed += content
        declared = (anchor * PREFERENCE + consumed) / (anchor + t)
        content += np.copysign(step_sizes, declared - content) / t
    return total / ROUNDS
