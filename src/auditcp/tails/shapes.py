"""How heavy a sample's upper tail is: the shape of a generalised Pareto fit to its excesses."""

import math
from dataclasses import dataclass

import numpy as np

from auditcp.tails.pieces import Floats

MIN_EXCESSES = 20
_ONE_SIDED_5_PERCENT = 1.645


@dataclass(frozen=True)
class Tail:
    """The shape is 0 for an exponential tail, below it for lighter ones, and 1/(β − 1) for a
    density that falls as x^−β.
    """

    shape: float
    standard_error: float
    count: int
    """Of the largest values, to which it is fitted."""
    heavy: bool
    stable: bool
    """Whether half and twice as many values tell the same story."""


def tail_count(size: int) -> int:
    return int(min(size / 5, 3 * math.sqrt(size)))


def fit_tail(values: Floats) -> Tail | None:
    """None if the largest values are too few, or mostly tied."""
    count = tail_count(len(values))
    largest = np.sort(values)[::-1][: 2 * count + 1]
    if count < 2 * MIN_EXCESSES or len(np.unique(largest[: count // 2])) < count / 4:
        return None
    counts = np.array([count // 2, count, 2 * count])
    shapes = np.array([pareto_shape(largest[:k] - largest[k]) for k in counts])
    errors = np.maximum(1 + shapes, 0.5) / np.sqrt(counts)
    heavy = shapes > _ONE_SIDED_5_PERCENT / np.sqrt(counts)
    stable = not heavy.any() or np.ptp(shapes) < 3 * errors[1]
    return Tail(float(shapes[1]), float(errors[1]), count, bool(heavy[1]), bool(stable))


def pareto_shape(excesses: Floats) -> float:
    """Zhang and Stephens (2009): the profile likelihood's mean over a grid, with no optimiser."""
    excesses = np.sort(excesses[excesses > 0])
    size = len(excesses)
    points = 30 + int(math.sqrt(size))
    grid = 1 - np.sqrt(points / (np.arange(points) + 0.5))
    rates = 1 / excesses[-1] + grid / (3 * excesses[size // 4])
    rates = rates[rates != 0]
    shapes = np.log1p(-rates[:, None] * excesses).mean(axis=1)
    likelihoods = size * (np.log(-rates / shapes) - shapes - 1)
    rate = np.average(rates, weights=np.exp(likelihoods - likelihoods.max()))
    return float(np.log1p(-rate * excesses).mean())
