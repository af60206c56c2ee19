import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from auditcp.audit.ledger import Ledger, Payment
from auditcp.audit.loss import MAX_LOSS
from auditcp.audit.releases import FreshSubsample, Ladder, Naive, OneShot, Rounded

trajectories = arrays(
    np.float64, st.tuples(st.integers(2, 30), st.integers(1, 8)), elements=st.floats(0, MAX_LOSS)
)


def rng():
    return np.random.default_rng(0)


def payments(release, losses):
    ledger = Ledger(release, losses[0])
    paid = [ledger.post(row, step == len(losses) - 2) for step, row in enumerate(losses[1:])]
    return ledger, *np.array([(payment.raw, payment.released) for payment in paid]).T


@pytest.mark.parametrize("release", [Naive, FreshSubsample, Ladder, Rounded, OneShot])
@given(losses=trajectories)
def test_raw_rewards_telescope_whatever_the_release(release, losses):
    ledger, raw, released = payments(release(rng()), losses)
    gain = math.fsum(losses[0] - losses[-1]) / losses.shape[1]
    assert math.fsum(raw) == pytest.approx(gain, abs=1e-9)
    assert ledger.gain == pytest.approx(gain, abs=1e-9)
    assert math.fsum(released) == pytest.approx(-ledger.level, abs=1e-9)


@pytest.mark.parametrize(
    ("release", "slack"), [(Naive, 0), (OneShot, 0), (Ladder, 0.02), (Rounded, 1 / 32)]
)
@given(losses=trajectories)
def test_released_rewards_total_the_gain_within_the_releases_step(release, slack, losses):
    ledger, _, released = payments(release(rng()), losses)
    assert abs(released.sum() - ledger.gain) <= slack + 1e-9


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        (Naive(rng()), [0.04, 0.08, 0.02, -0.24]),
        (Ladder(rng(), threshold=0.1), [0, 0.12, 0, -0.22]),
        (Rounded(rng(), resolution=0.1), [0, 0.1, 0, -0.2]),
        (OneShot(rng()), [0, 0, 0, -0.1]),
    ],
)
def test_releases_on_a_fall_and_then_a_regression(release, expected):
    _, _, released = payments(release, np.array([[2.0], [1.96], [1.88], [1.86], [2.1]]))
    assert released == pytest.approx(expected)


def test_a_fresh_subsample_is_a_new_half_each_time():
    release, changes = FreshSubsample(rng()), 2.0 ** np.arange(8)
    members = [int(release.level(changes, False) * 4) for _ in range(200)]
    assert {member.bit_count() for member in members} == {4}
    assert len(set(members)) > 50


def test_a_subsample_pays_nothing_while_the_model_stands_still():
    losses = np.tile(rng().uniform(0, 4, 20), (10, 1))
    assert not payments(FreshSubsample(rng()), losses)[2].any()


def test_a_rescoring_is_booked_apart_and_paid_to_nobody():
    ledger = Ledger(Naive(rng()), np.array([2.0, 3.0]))
    ledger.post(np.array([1.5, 2.5]))
    ledger.rescore(np.array([1.25, 2.25]))
    assert ledger.post(np.array([1.0, 2.0])) == Payment(0.25, 0.25)
    assert (ledger.gain, ledger.drift) == (1.0, 0.25)


@pytest.mark.parametrize("loss", [math.nan, math.inf, -0.1, MAX_LOSS + 0.1])
def test_a_loss_out_of_range_never_becomes_a_reward(loss):
    ledger = Ledger(Naive(rng()), np.array([2.0, 3.0]))
    with pytest.raises(ValueError, match="unit 1"):
        ledger.post(np.array([1.0, loss]))
    assert ledger.gain == 0
