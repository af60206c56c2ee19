"""Attackers that estimate the gain's gradient from small changes to every offset.

Each step is scaled so that the noise of all steps together moves an offset by about `reach`.
A fixed rate would suit one panel size only, as the gradient of a mean shrinks with it.
"""

import math

import numpy as np

from auditcp.attacks.feedback import Feedback
from auditcp.attacks.panels import Offsets


def spsa(
    feedback: Feedback, rng: np.random.Generator, sigma: float = 0.5, reach: float = 2.0
) -> Offsets:
    """Simultaneous perturbation (Spall, 1992): two queries along random signs for each step."""
    offsets, squares = np.zeros(feedback.shape), 0.0
    steps = feedback.left // 2
    for step in range(1, steps + 1):
        signs = 2.0 * rng.integers(2, size=offsets.shape, dtype=np.int8) - 1
        slope = feedback.ask(offsets + sigma * signs) - feedback.ask(offsets - sigma * signs)
        squares += slope**2
        if slope:
            offsets += reach * slope / math.sqrt(steps * squares / step) * signs
    return offsets


def evolution(
    feedback: Feedback,
    rng: np.random.Generator,
    sigma: float = 0.5,
    reach: float = 2.0,
    population: int = 16,
) -> Offsets:
    """An evolution strategy: moves towards the members of a Gaussian cloud that rank highest."""
    offsets = np.zeros(feedback.shape)
    generations = feedback.left // population
    for _ in range(generations):
        cloud = rng.standard_normal((population, *offsets.shape), dtype=np.float32)
        gains = np.array([feedback.ask(offsets + sigma * member) for member in cloud])
        ranks = np.sign(gains[:, None] - gains).sum(axis=1)  # Centred, and equal for ties.
        if ranks.any():
            weights = reach * ranks / math.sqrt(generations * ranks @ ranks)
            offsets += np.tensordot(weights, cloud, axes=1)
    return offsets
