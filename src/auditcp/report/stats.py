"""Statistics over seeds. The first axis of every array is the seed, and NaN means no value."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

Floats = NDArray[np.float64]

CONFIDENCE = 0.95
RESAMPLES = 10_000
ENOUGH_SEEDS = 5
"""A bootstrap interval lies within the seeds' range, which fewer seeds leave too narrow."""


@dataclass(frozen=True)
class Estimate:
    """A mean over `n` seeds. One seed has no sd and no interval."""

    mean: float
    sd: float | None
    low: float | None
    high: float | None
    n: int


@dataclass(frozen=True)
class Difference(Estimate):
    """The mean of paired differences, and how many seeds favour each side."""

    wins: int
    ties: int
    losses: int


def bootstrap_interval(values: Floats) -> Floats:
    """[seeds, ...] to [2, ...]: Hesterberg's expanded percentile interval for the mean.

    Plain percentiles are too narrow for a few dozen seeds, so the tails are cut where they
    would give Student's t interval on normal data. Needs two seeds.
    """
    n = len(values)
    tail = ndtr(math.sqrt(n / (n - 1)) * stdtrit(n - 1, (1 - CONFIDENCE) / 2))
    # Measured from the first seed, equal values give an interval of exactly no width.
    means = np.tensordot(values - values[0], _resampling_weights(n), axes=(0, 1))
    means.sort()  # Several times quicker than the selection that np.quantile makes.
    below, part = divmod(tail * (RESAMPLES - 1), 1)
    outer, inner = (means[..., [i, -1 - i]] for i in (int(below), int(below) + 1))
    return values[0] + np.moveaxis(outer + part * (inner - outer), -1, 0)


def estimate(values: Floats) -> Estimate | None:
    """[seeds]. None if no seed has a value."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Estimate(float(values[0]), None, None, None, 1) if len(values) else None
    low, high = bootstrap_interval(values).tolist()
    return Estimate(float(values.mean()), float(values.std(ddof=1)), low, high, len(values))


def paired(ours: Floats, theirs: Floats, lower_wins: bool) -> Difference | None:
    """Both are [seeds], in one order. Seeds that either side lacks are left out."""
    differences = ours - theirs
    if (found := estimate(differences)) is None:
        return None
    below, above = int((differences < 0).sum()), int((differences > 0).sum())
    wins, losses = (below, above) if lower_wins else (above, below)
    return Difference(**vars(found), wins=wins, ties=found.n - wins - losses, losses=losses)


def band(curves: Floats) -> Floats:
    """[seeds, points] to [3, points]: the mean, and the pointwise interval's two ends.

    A point that any seed lacks is NaN, so that a curve never changes its seeds halfway.
    """
    ends = bootstrap_interval(curves) if len(curves) > 1 else np.full((2, curves.shape[1]), np.nan)
    return np.vstack([curves.mean(axis=0), ends])


def interval_shares(draws: Floats) -> Floats:
    """Cumulative draws [seeds, points, sources] to mean shares [points - 1, sources]."""
    taken = np.diff(draws, axis=1).sum(axis=0)
    return taken / np.maximum(1, taken.sum(axis=1, keepdims=True))


@lru_cache(maxsize=32)
def _resampling_weights(n: int) -> Floats:
    """[RESAMPLES, n]. Seeded by n alone, so that no group's interval depends on the others."""
    return np.random.default_rng(n).multinomial(n, np.full(n, 1 / n), RESAMPLES) / n
