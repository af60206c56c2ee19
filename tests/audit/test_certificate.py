import json
import math
from dataclasses import asdict
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from auditcp.audit.certificate import Certificate, certify
from auditcp.audit.loss import MAX_LOSS
from tests.audit.coverage import (
    ALIKE,
    LAWS,
    certified,
    exact_failure_rate,
    failure_rate,
    failure_rate_by_family,
)

any_gains = arrays(np.float64, st.integers(1, 300), elements=st.floats(-1, 1))


def slack(certificate):
    return certificate.estimate - certificate.lower_bound


def like_the_papers(n, spread=0.92):
    noise = np.random.default_rng(0).uniform(-1, 1, n)
    return np.full(n, 2.5), 1.75 + spread * (noise - noise.mean()) / noise.std()


def test_the_slack_is_a_fifth_of_hoeffdings_on_the_papers_final_panel():
    certificate = certify(*like_the_papers(12288), delta=0.05)
    assert (certificate.gain, certificate.n) == pytest.approx((0.75, 12288))
    assert certificate.gain - certificate.hoeffding_lower_bound == pytest.approx(0.113, abs=5e-4)
    assert 1.645 * 0.92 / math.sqrt(12288) < slack(certificate) < 0.1128 / 5


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("n", [10, 200])
def test_it_fails_at_most_delta_of_the_time(law, n):
    assert failure_rate(law, n, delta=0.2, trials=200, rng=np.random.default_rng(0)) <= 0.2


@pytest.mark.parametrize("law", ALIKE)
@pytest.mark.parametrize("n", [10, 100, 2000])
def test_by_family_it_fails_at_most_delta_of_the_time(law, n):
    assert failure_rate_by_family(law, n, 0.2, trials=200, rng=np.random.default_rng(0)) <= 0.2


def test_differences_between_named_families_cost_nothing():
    rng = np.random.default_rng(0)
    families = rng.integers(8, size=12288)
    alike = rng.uniform(-0.3, 0.3, 12288)
    apart = alike + np.linspace(-0.7, 0.7, 8)[families]
    named = slack(certified(apart, families=families))
    assert named == pytest.approx(slack(certified(alike, families=families)), rel=0.02)
    assert named < slack(certified(apart)) / 2


def test_named_families_count_equally():
    certificate = certified([1, 1, 1, 0], families=["big", "big", "big", "small"])
    assert (certificate.estimate, certificate.gain, certificate.n) == (0.5, 0.75, 4)
    assert certificate.hoeffding_lower_bound == pytest.approx(0.75 - math.sqrt(math.log(40) / 2))


@pytest.mark.parametrize("delta", [0.01, 0.3, 0.9])
@pytest.mark.parametrize("n", [1, 3, 10, 100])
def test_the_exact_failure_rate_for_two_values_is_at_most_delta(n, delta):
    for low, high in [(-1, 1), (-1, 0.1), (0, 1)]:
        for chance in (0.003, 0.01, 0.03, 0.1, 0.2, 0.5, 0.95):
            assert exact_failure_rate(low, high, chance, n, delta) <= delta


def test_the_best_of_many_equal_models_is_certified_only_if_the_pick_goes_unpaid():
    rng = np.random.default_rng(0)
    unpaid = paid = 0
    for _ in range(100):
        gains = rng.choice([-1.0, 1.0], (200, 400))
        best = gains[gains.mean(1).argmax()]
        unpaid += certified(best).lower_bound > 0
        paid += certified(best, candidates=200).lower_bound > 0
    assert paid <= 5 < 50 < unpaid


@pytest.mark.parametrize("families", [None, np.arange(500) % 7])
def test_a_pick_is_paid_for_afterwards_from_what_a_result_stores(families):
    issue = partial(certify, *like_the_papers(500), families=families)
    stored = Certificate(**json.loads(json.dumps(asdict(issue()), allow_nan=False)))
    assert stored.among(1) == stored
    assert stored.among(4).among(5) == issue(candidates=20)
    picked, stricter = stored.among(20), issue(delta=0.05 / 20)
    assert picked.lower_bound == pytest.approx(stricter.lower_bound)
    assert picked.hoeffding_lower_bound == pytest.approx(stricter.hoeffding_lower_bound)


@given(any_gains)
def test_order_does_not_matter(gains):
    order, families = np.argsort(gains), np.arange(len(gains)) % 3
    for first, second in [(None, None), (families, families[order])]:
        assert certified(gains, families=first).lower_bound == pytest.approx(
            certified(gains[order], families=second).lower_bound, abs=1e-6
        )


@given(any_gains, st.floats(1e-12, 0.9), st.sampled_from([0, 1, 3, 300]))
def test_the_bound_is_a_possible_gain_that_falls_with_delta(gains, delta, kinds):
    families = np.arange(len(gains)) % kinds if kinds else None
    loose, strict = (certified(gains, d, families=families) for d in (delta, delta / 10))
    assert -1 <= strict.lower_bound <= loose.lower_bound <= loose.gain <= 1


@pytest.mark.parametrize("scale", [1e-200, 1e-3, 1e200])
def test_the_unit_of_loss_does_not_matter(scale):
    before, after = like_the_papers(500)
    scaled = certify(before * scale, after * scale, max_loss=MAX_LOSS * scale)
    assert scaled.lower_bound / scale == pytest.approx(certify(before, after).lower_bound)


@pytest.mark.parametrize("gain", [-1, 0, 0.1, 1])
def test_equal_gains_leave_room_for_an_unseen_total_loss(gain):
    # A total loss with this chance is missed by a share δ of all panels.
    chance = 1 - 0.05 ** (1 / 1000)
    least = chance * (1 + gain)
    assert least <= slack(certified(np.full(1000, gain))) <= 1.5 * least


def test_the_forecast_panel_size_reaches_the_slack():
    units = certify(*like_the_papers(500)).units_for(0.03)
    assert slack(certify(*like_the_papers(units))) == pytest.approx(0.03, rel=0.01)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"after": np.ones(2)}, "3 losses before, but 2 after"),
        ({"after": [1, math.nan, 1]}, "unit 1"),
        ({"before": [], "after": []}, "one loss for each unit"),
        ({"max_loss": 0.5}, "outside"),
        ({"max_loss": math.inf}, "max_loss"),
        ({"families": [0, 1]}, "3 losses, but families"),
        ({"delta": 0}, "delta"),
        ({"delta": 1}, "delta"),
        ({"candidates": 0}, "candidates"),
        ({"candidates": 2.5}, "candidates"),
    ],
)
def test_bad_arguments_are_named(wrong, message):
    with pytest.raises(ValueError, match=message):
        certify(**{"before": np.ones(3), "after": np.ones(3)} | wrong)
