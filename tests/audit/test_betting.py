"""The steps of the proof, recomputed from whole samples."""

import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from auditcp.audit.betting import ByFamily, Pooled

DELTA = 0.05


@given(arrays(np.float64, st.integers(5, 3000), elements=st.floats(-1, 1)))
def test_every_mean_below_the_bound_loses_the_bet_for_every_plausible_spread(values):
    n = len(values)
    bound = Pooled.of(values).lower_mean(-math.log(DELTA))
    goal = -math.log(0.9 * DELTA)
    for mean in bound - (bound + 1) * np.array([1e-9, 0.01, 0.1, 0.9]):
        if mean < -1 + 1e-6:
            continue
        seen = math.sqrt(np.mean((values - mean) ** 2))
        margin = (1 + abs(mean)) * math.sqrt(-math.log(0.05 * DELTA) / n)
        for spread in np.linspace(max(1e-9, seen - margin / 2**0.5), min(1, seen + margin), 9):
            if seen - margin / 2**0.5 <= 1:
                stake = min(math.sqrt(2 * goal / n) / spread, 0.75 / (1 + mean))
                assert np.log1p(stake * (values - mean)).sum() >= goal - 1e-9


def misses(values):
    return sum((value - (np.mean(values[:k]) if k else 0)) ** 2 for k, value in enumerate(values))


@given(st.lists(st.lists(st.floats(-1, 1), min_size=1, max_size=4), min_size=1, max_size=3))
def test_the_miss_is_the_mean_over_every_order(families):
    counts = [len(family) for family in families]
    sample = ByFamily.of(np.concatenate(families), np.repeat(np.arange(len(counts)), counts))
    expected = sum(
        (np.mean(counts) / len(family)) ** 2 * np.mean(list(map(misses, permutations(family))))
        for family in families
    )
    assert sample.miss * sample.n == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("counts", "price"), [((30, 30), 1.6), ((2000, 500, 900), 1.3)])
@pytest.mark.parametrize("width", [0.01, 0.5])
def test_the_bound_by_family_pays_a_price_over_the_best_stake_in_hindsight(counts, price, width):
    families = np.repeat(np.arange(len(counts)), counts)
    values = 0.2 * families + np.random.default_rng(0).uniform(-width, width, len(families))
    sample = ByFamily.of(values, families)
    reach = 2 * np.mean(counts) / min(counts)
    stakes = np.linspace(1e-4, 0.75, 5000) / reach
    drag = (-np.log(1 - reach * stakes) - reach * stakes) * sample.miss / reach**2
    best = ((-math.log(0.9 * DELTA) / sample.n + drag) / stakes).min()
    assert best - 1e-9 <= sample.mean - sample.lower_mean(-math.log(DELTA)) <= price * best
