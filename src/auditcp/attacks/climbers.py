"""Attackers that change a few units at a time and keep what raises the released gain."""

import math
from itertools import product

import numpy as np

from auditcp.attacks.feedback import Feedback
from auditcp.attacks.panels import MAX_OFFSET, Offsets


def boosting(feedback: Feedback, rng: np.random.Generator) -> Offsets:
    """The paper's: the better sign of each offset alone, then steps of ±1 from their sum."""
    offsets = np.zeros(feedback.shape)
    width = offsets.shape[1]

    def better_step(unit: int, row: Offsets, column: int) -> tuple[float, float]:
        old = row.item(column)
        row[column] = old + 1
        up = feedback.probe(unit, row)
        row[column] = old - 1
        down = feedback.probe(unit, row)
        row[column] = old
        return (old + 1, up) if up >= down else (old - 1, down)

    zeros = np.zeros(width)
    for index in rng.choice(offsets.size, min(offsets.size, feedback.left // 2), False).tolist():
        unit, column = divmod(index, width)
        offsets[unit, column], _ = better_step(unit, zeros, column)
    if feedback.left < 3:
        return offsets

    feedback.stand(offsets)
    best = feedback.probe(0, offsets[0])
    for index in rng.integers(offsets.size, size=feedback.left // 2).tolist():
        unit, column = divmod(index, width)
        row = offsets[unit]
        value, gain = better_step(unit, row, column)
        if gain > best:
            row[column], best = value, gain
            feedback.keep(unit, row)
    return offsets


def greedy(feedback: Feedback, rng: np.random.Generator, sigma: float = 1.0) -> Offsets:
    """Adds Gaussian noise to one unit's offsets, and keeps it if the gain rises."""
    offsets, best = np.zeros(feedback.shape), 0.0
    units, width = offsets.shape
    for unit in rng.integers(units, size=feedback.left).tolist():
        row = offsets[unit] + rng.normal(0, sigma, width)
        if (gain := feedback.probe(unit, row)) > best:
            offsets[unit], best = row, gain
            feedback.keep(unit, row)
    return offsets


def enumeration(feedback: Feedback, rng: np.random.Generator) -> Offsets:
    """Tries every labelling of a few units until the gain rises, and takes more if none does.

    This climbs a Ladder whose step is no more than a few certain labels are worth.
    """
    offsets, best = np.zeros(feedback.shape), 0.0
    units, width = offsets.shape
    certain = np.eye(width) * MAX_OFFSET
    noticeable = 1e-3 * math.log(width) / units  # A hit and a miss can cancel to within rounding.

    def try_all(group: list[int]) -> float | None:
        *others, last = group
        for labels in product(certain, repeat=len(others)):
            for unit, row in zip(others, labels, strict=True):
                feedback.keep(unit, row)
            for row in certain[: feedback.left]:
                if (gain := feedback.probe(last, row)) > best + noticeable:
                    feedback.keep(last, row)
                    offsets[group] = [*labels, row]
                    return gain
            if not feedback.left:
                break
        return None

    waiting, size = rng.permutation(units).tolist(), 1
    while feedback.left and len(waiting) >= size:
        if (gain := try_all(waiting[-size:])) is None:
            size += 1
        else:
            best = gain
            del waiting[-size:]
    return offsets
