"""The statements of proofs/, under the same names, as properties of the Python code."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import softmax
from scipy.stats import entropy

from auditcp.audit.bounds import covering_deviation, finite_class_deviation
from auditcp.audit.ledger import Ledger
from auditcp.audit.loss import MAX_LOSS, PROBABILITY_FLOOR
from auditcp.audit.releases import Naive
from auditcp.models.base import cross_entropy
from auditcp.rewards.audit_cp import AuditCp, ClippedCp
from auditcp.rewards.base import RewardContext

ROUNDING = 1e-9
MODELS, UNITS, INPUTS, LABELS = 6, 8, 3, 4

tables = arrays(np.float64, (MODELS, UNITS), elements=st.floats(0, MAX_LOSS))
paths = st.lists(st.integers(0, MODELS - 1), min_size=2, max_size=60)
logits = arrays(np.float64, (MODELS, INPUTS, LABELS), elements=st.floats(-1.5, 1.5))
counts = arrays(np.int64, (INPUTS, LABELS), elements=st.integers(0, 5)).filter(
    lambda table: table.sum(1).all()
)


def paid(losses, reward=AuditCp):
    """The total reward along a path, given each of its models' losses on the panel."""
    rng = np.random.default_rng(0)
    context = RewardContext(
        sources=1,
        steps=len(losses) - 1,
        batch_size=1,
        backend=None,
        rng=rng,
        panel=lambda: None,
        slice=None,
        ledger=lambda panel: Ledger(Naive(rng), losses[0]),
    )
    payer = reward(context)
    return math.fsum(payer.pay(0, row, False).raw for row in losses[1:])


def population_losses(probabilities, counts, floored):
    """The loss on every member of a population with `counts[x, y]` copies of each (x, y)."""
    inputs, labels = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), counts.shape[1])
    log_probs = torch.from_numpy(np.log(probabilities[inputs]))
    return cross_entropy(log_probs, torch.from_numpy(labels), floored=floored).numpy()


def conditional_entropy(counts):
    return np.average(entropy(counts, axis=1), weights=counts.sum(1))


@given(tables, paths)
def test_telescoping(table, path):
    fall = table[path[0]].mean() - table[path[-1]].mean()
    assert paid(table[path]) == pytest.approx(fall, abs=ROUNDING)


@given(tables, paths)
def test_finite_budget(table, path):
    assert paid(table[path]) <= table[path[0]].mean() - table.mean(1).min() + ROUNDING


@given(tables, paths, st.lists(st.integers(0, UNITS - 1), min_size=1))
def test_panel_budget(table, path, drawn):
    truth, panel = table.mean(1), table[:, drawn]
    deviation = abs(panel.mean(1) - truth)[[path[0], path[-1]]].max()
    assert paid(panel[path]) <= truth[path[0]] - truth[path[-1]] + 2 * deviation + ROUNDING


def test_panel_budget_holds_against_a_learner_that_sees_the_panel():
    rng, excesses = np.random.default_rng(0), []
    for _ in range(100):
        panel = MAX_LOSS * rng.integers(2, size=(500, 100))  # All 500 models are equally good.
        excesses.append(paid(panel[np.argsort(-panel.mean(1))[[0, 250, -1]]]))
    assert np.mean(np.array(excesses) > 2 * finite_class_deviation(100, models=500)) <= 0.05
    assert np.median(excesses) > 2 * finite_class_deviation(100, models=1)


def test_covered_deviation():
    # The loss |w − z| with z uniform on [0, 1]; ten values of w cover [0, 1] within 0.05.
    weights = np.linspace(0, 1, 101)[:, None]
    panels = np.random.default_rng(0).random((100, 1, 200))
    truth = (weights**2 + (1 - weights) ** 2) / 2
    deviations = abs((abs(weights - panels) - truth).mean(2)).max(1)
    assert np.mean(deviations > covering_deviation(200, math.log(10), 0.05, max_loss=1)) <= 0.05


@given(tables, st.integers(1, 30))
def test_signed_cycle_and_clipped_cycle(table, cycles):
    losses = table[[0, 1] * cycles + [0]]
    step = abs(table[1].mean() - table[0].mean())
    assert paid(losses) == pytest.approx(0, abs=ROUNDING)
    assert paid(losses, ClippedCp) == pytest.approx(cycles * step, abs=ROUNDING)


@given(logits, counts)
def test_gibbs_and_conditional_gibbs(logits, counts):
    for table in (counts[:1], counts):
        risk = population_losses(softmax(3 * logits[0], -1), table, floored=False).mean()
        assert risk >= conditional_entropy(table) - ROUNDING
    truth = np.maximum(counts / counts.sum(1, keepdims=True), 1e-300)
    best = population_losses(truth, counts, floored=False).mean()
    assert best == pytest.approx(conditional_entropy(counts))


@given(logits, counts, paths)
def test_entropy_floor(logits, counts, path):
    guesses = softmax(logits, -1)
    assert guesses.min() > PROBABILITY_FLOOR  # So the audit's loss is the plain log loss.
    losses = np.array([population_losses(guess, counts, floored=True) for guess in guesses])
    assert paid(losses[path]) <= losses[path[0]].mean() - conditional_entropy(counts) + ROUNDING


def test_the_floored_loss_can_dip_below_the_entropy():
    counts = np.array([[999, 1]])
    losses = population_losses(np.array([[1.0, 1e-30]]), counts, floored=True)
    assert losses.mean() < conditional_entropy(counts)
