"""The corrected limits, against exact values where each should hold."""

import math

import pytest

from auditcp.settings import SettingError
from auditcp.tails import theorems
from auditcp.tails.exact import Proxy


def test_theorem_1_gives_the_start_of_the_plateau_and_its_height():
    start, goal = theorems.exponential_plateau(0.4)
    before, after = Proxy("uniform", "exponential", 0.4).curve([1.01 * start, start])
    assert before.correlation > 1e-5 > 1e-12 > abs(after.correlation)
    assert after.expected_goal == pytest.approx(goal, rel=1e-10)


def test_theorem_2_holds_only_once_the_noise_dominates():
    def ratio(epsilon):
        exact = Proxy("normal", "normal", epsilon).at(1e-60).correlation
        return theorems.normal_correlation(1e-60, epsilon) / exact

    assert ratio(2) == pytest.approx(1, abs=0.02)
    assert ratio(1 / 256) > 10


@pytest.mark.parametrize("beta", [3.5, 4, 6])
def test_theorem_3(beta):
    exact = Proxy("uniform", f"power_law:exponent={beta}", 0.2).at(1e-40).correlation
    assert theorems.power_law_correlation(1e-40, 0.2, beta) / exact == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("beta", [3.2, 6])
def test_theorem_4(beta):
    alpha, correlation = theorems.power_law_turn(1e-5, beta)
    proxy = Proxy("uniform", f"power_law:exponent={beta}", 1e-5)
    point = proxy.at(alpha)
    assert point.threshold - 1 == pytest.approx(proxy.discrepancy.low, rel=1e-3)
    assert point.correlation == pytest.approx(correlation, rel=1e-3)


@pytest.mark.parametrize("gamma", [3.5, 4.5, 5.5, 7.5])
def test_theorem_5_in_each_of_its_ranges(gamma):
    exact = Proxy(f"power_law:exponent={gamma}", "power_law:exponent=4", 0.3).at(1e-45).correlation
    limit = theorems.two_power_laws_correlation(1e-45, 0.3, 4, gamma)
    assert limit / exact == pytest.approx(1, abs=1e-3)
    assert (exact > 0) == (gamma < 5)


@pytest.mark.parametrize("gamma", [4, 5, 6])
def test_theorem_5_is_silent_between_its_ranges(gamma):
    with pytest.raises(SettingError, match="does not cover"):
        theorems.two_power_laws_correlation(1e-9, 0.3, 4, gamma)


def test_theorem_6():
    point = Proxy("negative_exponential", "worst_case", 0.1).at(1e-60)
    limit = theorems.worst_case_goal(point.threshold, 0.1)
    assert point.expected_goal == pytest.approx(limit, abs=0.02)


def test_a_lognormal_discrepancy_gives_one_peak_and_no_second_rise():
    curve = Proxy("uniform", "lognormal:sigma=0.24").curve([10.0**-k for k in range(1, 61)])
    goals = [point.expected_goal for point in curve]
    top = goals.index(max(goals))
    assert goals[: top + 1] == sorted(goals[: top + 1])
    assert goals[top:] == sorted(goals[top:], reverse=True)
    assert 0.5 < goals[-1] < goals[top] - 0.2


def test_the_printed_scale_explains_where_figure_5_turns():
    printed = 5 / 1.5 * math.sqrt(2.5 * 4 / (6 * 0.5)) / 256
    peak = Proxy("power_law:exponent=7", f"power_law:exponent=3.5,minimum={printed}").peak()
    assert -math.log2(peak.alpha) == pytest.approx(20.2, abs=0.05)
