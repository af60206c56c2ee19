import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from scipy.stats import binom

from auditcp.audit.bounds import (
    SOFTMAX_LIPSCHITZ,
    covering_deviation,
    describe_budget,
    finite_class_deviation,
    is_vacuous,
    leak_deviation,
    linear_class_deviation,
    units_needed,
)
from auditcp.audit.loss import MAX_LOSS
from auditcp.settings import SettingError


@pytest.mark.parametrize(
    ("units", "models", "published"), [(200, 8000, 1.6396), (np.int64(12288), 1, 0.1128)]
)
def test_the_papers_budgets(units, models, published):
    assert 2 * finite_class_deviation(units, models) == pytest.approx(published, abs=5e-5)


@given(st.integers(1, 5000), st.integers(1, 10**6), st.floats(0.001, 0.9), st.floats(0, 1))
def test_the_exact_chance_that_any_model_strays_is_at_most_delta(units, models, delta, loss):
    deviation = finite_class_deviation(units, models, delta, max_loss=1)
    counts = np.arange(units + 1)
    strays = binom.pmf(counts, units, round(loss, 6))[abs(counts / units - loss) > deviation].sum()
    assert models * strays <= delta


def test_a_cover_costs_its_radius_twice():
    assert covering_deviation(500, math.log(70), 0.01) == pytest.approx(
        finite_class_deviation(500, 70) + 0.02
    )


@pytest.mark.parametrize("bits", [0, 1, 10, 5000])
def test_a_leak_is_a_class_of_every_reachable_model_and_the_first(bits):
    assert leak_deviation(500, bits) == pytest.approx(finite_class_deviation(500, 2**bits + 1))


def test_a_learner_that_is_told_which_model_looks_best_needs_the_leak_bound():
    units, bits = 100, 12
    best = np.random.default_rng(0).binomial(units, 0.5, (200, 2**bits)).min(1) / units
    assert np.mean(0.5 - best > finite_class_deviation(units, max_loss=1)) > 0.9
    assert np.mean(0.5 - best > leak_deviation(units, bits, max_loss=1)) <= 0.05


def test_the_linear_bound_takes_the_best_cover():
    def bound(epsilon):
        nats = 10 * math.log(1 + 2 * 3 * 2 * math.sqrt(2) / epsilon) + math.log(2 / 0.05)
        return 2 * epsilon + MAX_LOSS * math.sqrt(nats / (2 * 12288))

    best = minimize_scalar(bound, bounds=(1e-6, 1)).fun
    assert best <= linear_class_deviation(12288, 10, 3, 2) <= 1.001 * best
    assert linear_class_deviation(100, 10, 0, 2) == finite_class_deviation(100)


def test_the_lipschitz_constant_of_floored_cross_entropy_holds_and_is_nearly_met():
    rng = np.random.default_rng(0)
    logits, moves = rng.normal(0, 3, (20000, 3)), rng.normal(0, 0.1, (20000, 3))
    first, second = (
        np.minimum(-log_softmax(z, 1)[:, 0], MAX_LOSS) for z in (logits, logits + moves)
    )
    steepest = (abs(first - second) / np.linalg.norm(moves, axis=1)).max()
    assert 0.95 * SOFTMAX_LIPSCHITZ < steepest <= SOFTMAX_LIPSCHITZ


def test_a_bound_that_no_gain_can_beat_is_called_vacuous():
    network = leak_deviation(12288, bits=32 * 1_094_891)
    assert is_vacuous(network) and "vacuous" in describe_budget(network)
    assert describe_budget(finite_class_deviation(200, 8000)) == "2Δ = 1.64"
    assert is_vacuous(0.5, max_loss=1) and not is_vacuous(0.49, max_loss=1)


@given(st.floats(1e-3, 100), st.integers(1, 10**9))
def test_the_panel_size_inverts_corollary_1(resolution, models):
    exact = 2 * (MAX_LOSS / resolution) ** 2 * math.log(2 * models / 0.05)
    found = units_needed(resolution, partial(finite_class_deviation, models=models))
    assert found == math.ceil(exact)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (partial(finite_class_deviation, 0), "units"),
        (partial(finite_class_deviation, 10.5), "units"),
        (partial(finite_class_deviation, 10, True), "models"),
        (partial(finite_class_deviation, 10, delta=1), "delta"),
        (partial(finite_class_deviation, 10, max_loss=0), "max_loss"),
        (partial(covering_deviation, 10, -1, 0), "log_cover"),
        (partial(covering_deviation, 10, 1, math.nan), "epsilon"),
        (partial(linear_class_deviation, 10, 0, 1, 1), "parameters"),
        (partial(linear_class_deviation, 10, 2, -1, 1), "weight_norm"),
        (partial(leak_deviation, 10, math.inf), "bits"),
        (partial(is_vacuous, math.nan), "deviation"),
        (partial(units_needed, 0), "resolution"),
        (partial(units_needed, 0.1, partial(covering_deviation, log_cover=1, epsilon=1)), "resol"),
    ],
)
def test_bad_arguments_are_named(call, named):
    with pytest.raises(SettingError, match=f"^{named}"):
        call()
