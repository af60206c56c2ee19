import json
import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcp.schedulers.exp3 import Exp3, Exp3S
from auditcp.schedulers.fixed import Oracle, RoundRobin, Uniform
from auditcp.schedulers.greedy import EpsilonGreedy, Ucb
from auditcp.schedulers.progress import Progress
from auditcp.schedulers.scaling import QuantileScale

RESCALING = [Exp3, Exp3S, Ucb, EpsilonGreedy]
SIGNED = [partial(Exp3, feed="signed"), partial(Exp3S, feed="signed")]
ALL = [*RESCALING, *SIGNED, Progress, Uniform, RoundRobin, partial(Oracle, noise_sources=1)]


def rng(seed=0):
    return np.random.default_rng(seed)


def play(scheduler, pay, steps):
    choices = []
    for _ in range(steps):
        choices.append(scheduler.choose())
        scheduler.update(choices[-1], pay(choices[-1]))
    return np.array(choices)


def test_the_scale_follows_the_quantiles_of_the_last_4096_rewards():
    rewards = rng().normal(np.linspace(0, 9, 4400))
    scale = QuantileScale()
    scaled = [scale(reward) for reward in rewards]
    assert scaled[:31] == [0.5] * 31
    for step in [31, 32, 500, *range(4090, 4400, 3)]:
        low, high = np.quantile(rewards[: step + 1][-4096:], [0.05, 0.95])
        assert scaled[step] == pytest.approx(np.clip((rewards[step] - low) / (high - low), 0, 1))


def test_the_rare_moves_of_a_coarse_release_keep_their_sign():
    scale = QuantileScale()
    assert {scale(0.0) for _ in range(100)} == {0.5}
    assert (scale(0.0625), scale(-0.0625), scale(0.0)) == (1, 0, 0.5)


@pytest.mark.parametrize(("make", "alpha"), [(Exp3, 0), (partial(Exp3S, alpha=0.01), 0.01)])
def test_signed_weights_follow_equation_16_and_its_sharing_form(make, alpha):
    scheduler, weights = make(4, rng(), feed="signed"), np.ones(4)
    for reward in rng(1).normal(size=200):
        probabilities = 0.93 * weights / weights.sum() + 0.07 / 4
        assert scheduler.probabilities() == pytest.approx(probabilities)
        source = scheduler.choose()
        scheduler.update(source, reward)
        shared = math.e * alpha / 4 * weights.sum()
        weights[source] *= math.exp(0.07 / 4 * reward / probabilities[source])
        weights += shared


@pytest.mark.parametrize("make", RESCALING)
@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_the_best_source_is_found_at_any_size_of_reward(make, size):
    noise = rng(1)
    choices = play(make(4, rng()), lambda s: size * noise.normal((s == 2) - 3, 0.3), 1000)
    assert (choices[500:] == 2).mean() > 0.8


@pytest.mark.parametrize("make", [Exp3S, EpsilonGreedy])
def test_a_new_best_source_is_followed(make):
    scheduler = make(4, rng())
    play(scheduler, lambda source: float(source == 0), 2000)
    assert (play(scheduler, lambda source: float(source == 3), 1000)[600:] == 3).mean() > 0.8


@pytest.mark.parametrize("make", [*RESCALING, *SIGNED, Progress])
@given(rewards=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8))
def test_any_finite_rewards_leave_the_state_finite(make, rewards):
    scheduler, paid = make(3, rng()), iter(rewards * 40)
    with np.errstate(over="raise", invalid="raise"):
        assert set(play(scheduler, lambda _: next(paid), 40)) <= {0, 1, 2}
    json.dumps(scheduler.state_dict(), allow_nan=False)


@pytest.mark.parametrize("make", ALL)
def test_a_restored_scheduler_makes_the_same_choices(make):
    first, second = make(5, rng()), make(5, rng(9))
    noise = rng(1)
    play(first, noise.normal, 77)
    second.load_state_dict(first.state_dict())
    assert (play(first, rng(2).normal, 200) == play(second, rng(2).normal, 200)).all()


@pytest.mark.parametrize("make", [*RESCALING, Progress, Uniform])
def test_position_gives_a_source_no_advantage(make):
    choices = np.concatenate([play(make(4, rng(seed)), lambda _: 0.0, 10) for seed in range(200)])
    assert np.bincount(choices) / len(choices) == pytest.approx([0.25] * 4, abs=0.04)


def test_fixed_rounds():
    assert play(RoundRobin(3, rng()), float, 5).tolist() == [0, 1, 2, 0, 1]
    assert play(Oracle(5, rng(), noise_sources=3), float, 5).tolist() == [0, 1, 0, 1, 0]


@pytest.mark.parametrize("make", RESCALING)
def test_the_defaults_favour_the_best_of_32_sources_within_a_paper_run(make):
    noise = rng(1)
    choices = play(make(32, rng()), lambda source: noise.normal(source == 5, 0.3), 5000)
    assert (choices[4000:] == 5).mean() > 0.25
