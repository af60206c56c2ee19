import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from auditcp.report import stats

NAN = float("nan")


def test_mean_and_sample_sd_skip_seeds_without_a_value():
    found = stats.estimate(np.array([1.0, NAN, 2.0, 6.0]))
    assert (found.mean, found.n) == (3.0, 3)
    assert found.sd == pytest.approx(7**0.5)


def test_one_seed_has_no_spread_and_none_has_no_mean():
    assert stats.estimate(np.array([2.5])) == stats.Estimate(2.5, None, None, None, 1)
    assert stats.estimate(np.array([NAN])) is None
    assert np.isnan(stats.band(np.ones((1, 3)))[1:]).all()


def test_interval_is_scipys_percentile_bootstrap_at_the_expanded_level():
    rng = np.random.default_rng(1)
    values = rng.exponential(size=20)
    level = 2 * scipy.stats.norm.cdf(2.093 * (20 / 19) ** 0.5) - 1  # t(19) from a table.
    expected = scipy.stats.bootstrap(
        (values,),
        np.mean,
        n_resamples=100_000,
        confidence_level=level,
        method="percentile",
        random_state=rng,
    ).confidence_interval
    tolerance = 0.03 * (expected.high - expected.low)
    assert stats.bootstrap_interval(values) == pytest.approx(np.array(expected), abs=tolerance)


@pytest.mark.parametrize(("seeds", "least"), [(5, 0.9), (20, 0.935)])
def test_intervals_cover_the_true_mean(seeds, least):
    low, high = stats.bootstrap_interval(np.random.default_rng(0).normal(size=(seeds, 2000)))
    assert least < np.mean((low < 0) & (high > 0)) < 0.965


@given(st.lists(st.floats(-100, 100), min_size=2, max_size=12))
def test_interval_is_repeatable_and_lies_around_the_mean_within_the_range(values):
    found = stats.estimate(np.array(values))
    assert found == stats.estimate(np.array(values))
    chain = [min(values), found.low, found.mean, found.high, max(values)]
    assert (np.diff(chain) > -1e-9).all()


def test_pairing_removes_what_seeds_share_and_counts_wins_by_direction():
    theirs = np.array([10.0, 50.0, 90.0, 20.0, NAN])
    ours = np.array([9.0, 48.0, 90.0, 21.0, 0.0])
    lower = stats.paired(ours, theirs, lower_wins=True)
    assert (lower.mean, lower.n, lower.wins, lower.ties, lower.losses) == (-0.5, 4, 2, 1, 1)
    assert -2 <= lower.low < lower.high <= 1
    assert stats.paired(ours, theirs, lower_wins=False).wins == 1


def test_a_band_is_each_points_own_interval():
    curves = np.random.default_rng(0).normal(size=(6, 3))
    for point, values in zip(stats.band(curves).T, curves.T, strict=True):
        alone = stats.estimate(values)
        assert point == pytest.approx([alone.mean, alone.low, alone.high])


def test_shares_are_of_each_stretch_not_of_the_run_so_far():
    draws = np.array([[[0, 0], [4, 0], [4, 4]], [[0, 0], [2, 2], [2, 6]]], dtype=float)
    assert stats.interval_shares(draws).tolist() == [[0.75, 0.25], [0, 1]]
