"""The diagnosis of samples whose truth is known."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from auditcp.settings import SettingError
from auditcp.tails.best_of import best_of
from auditcp.tails.diagnosis import diagnose
from auditcp.tails.exact import Proxy
from auditcp.tails.shapes import fit_tail
from benchmarks.tails import HARMFUL, HARMLESS, verdicts

HEAVY = "uniform goal, noise 3.5"


def sample(name, rows, seed=0):
    return (HARMLESS | HARMFUL)[name](np.random.default_rng(seed), rows)


@pytest.mark.parametrize(
    "name", ["normal goal, normal noise", "uniform goal, exponential noise", "goal 3.5, noise 5"]
)
def test_harmless_samples_are_called_so(name):
    counts = verdicts(HARMLESS[name], 10_000, 60)
    assert counts["harmful"] <= 0.05 * 60
    assert counts["improving"] + counts["plateau"] >= 0.8 * 60


@pytest.mark.parametrize("name", [HEAVY, "recommender"])
def test_harm_is_found(name):
    assert verdicts(HARMFUL[name], 10_000, 20)["harmful"] >= 0.8 * 20


def test_a_turn_beyond_the_sample_withholds_reassurance():
    found = diagnose(*sample("goal 7, noise 3.5", 30_000))
    assert found.verdict == "inconclusive"
    assert "heavier than the goal's" in found.reason


def test_the_curve_and_the_stop_agree_with_the_exact_answer():
    rng, noise = np.random.default_rng(0), stats.pareto(2.5, scale=0.1)
    proxy, goal = Proxy("uniform", noise), rng.random(100_000)
    found = diagnose(goal + noise.rvs(len(goal), random_state=rng), goal)
    levels = found.curve[1:]
    for level, point in zip(levels, proxy.curve(level.alpha for level in levels), strict=True):
        assert abs(level.expected_goal - point.expected_goal) < level.high - level.low
    best = proxy.peak().expected_goal
    assert proxy.at(found.stop.alpha).expected_goal == pytest.approx(best, abs=0.003)


def test_a_level_has_students_interval():
    measure, goal = sample(HEAVY, 500)
    level = diagnose(measure, goal).curve[-1]
    top = goal[measure >= level.threshold]
    assert len(top) == level.count == 30
    assert (level.low, level.high) == pytest.approx(stats.ttest_1samp(top, 0).confidence_interval())


def test_a_useless_measure_is_a_plateau_from_the_start():
    found = diagnose(*np.random.default_rng(1).normal(size=(2, 5000)))
    assert (found.verdict, found.stop.alpha) == ("plateau", 1)


def test_lower_is_better_in_any_units():
    measure, goal = sample(HEAVY, 5000)
    plain = diagnose(measure, goal)
    losses = diagnose(7 - 100 * measure, -goal / 8, lower_measure=True, lower_goal=True)
    assert (losses.reason, losses.stop.count) == (plain.reason, plain.stop.count)
    assert losses.stop.threshold == pytest.approx(7 - 100 * plain.stop.threshold)
    assert losses.stop.low == pytest.approx(-plain.stop.high / 8)
    assert losses.discrepancy_tail.shape == pytest.approx(plain.discrepancy_tail.shape)
    assert "is lower better" in diagnose(-measure, goal).reason


def test_rows_sorted_by_the_goal_do_not_break_the_measures_ties():
    measure, goal = sample("normal goal, normal noise", 5000)
    measure, order = measure.round(), np.argsort(goal)
    found = diagnose(measure[order], goal[order])
    assert found.verdict == "improving"
    assert found.curve == diagnose(measure, goal).curve
    assert all(level.count == (measure >= level.threshold).sum() for level in found.curve)


@pytest.mark.parametrize(("name", "rows"), [(HEAVY, 299), ("normal goal, normal noise", 999)])
def test_few_rows_are_inconclusive(name, rows):
    found = diagnose(*sample(name, rows))
    assert (found.verdict, found.stop) == ("inconclusive", None)
    assert f"{rows} rows" in found.reason


@pytest.mark.parametrize(
    ("goal", "message"),
    [([1, 1, 1], "no two different"), ([1, 2, np.nan], "finite"), ([1, 2], "2 values for 3")],
)
def test_unusable_columns_are_refused(goal, message):
    with pytest.raises(SettingError, match=message):
        diagnose([1, 2, 3], goal)


@pytest.mark.parametrize("shape", [-0.2, 0, 0.4])
def test_the_tails_shape_is_close_to_scipys_fit_wherever_the_values_lie(shape):
    values = stats.genpareto(shape, loc=1000).rvs(50_000, random_state=0)
    tail = fit_tail(values)
    cut, *largest = np.sort(values)[-tail.count - 1 :]
    assert tail.shape == pytest.approx(stats.genpareto.fit(largest - cut, floc=0)[0], abs=0.02)


@pytest.mark.parametrize(
    ("law", "least", "most"),
    [(stats.norm(), 0, 0.01), (stats.expon(), 0, 0.12), (stats.pareto(2.5), 0.95, 1)],
)
def test_only_heavy_tails_are_often_called_heavy(law, least, most):
    samples = law.rvs((200, 3000), random_state=0)
    assert least <= np.mean([fit_tail(values).heavy for values in samples]) <= most


@pytest.mark.parametrize("n", [1, 2, 5, 9])
def test_the_best_of_n_is_the_mean_over_every_subset(n):
    rng = np.random.default_rng(n)
    measure, goal = rng.normal(size=9).round(), rng.normal(size=9)
    winners = [max(subset, key=measure.__getitem__) for subset in combinations(range(9), n)]
    assert best_of(n, measure, goal) == pytest.approx(goal[winners].mean())
