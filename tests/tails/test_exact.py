"""The integration, against closed forms and against 60-digit arithmetic."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from auditcp.settings import SettingError
from auditcp.tails.exact import Proxy
from auditcp.tails.regimes import regime
from tests.tails.precise import precise


def close(expected, tolerance=1e-9):
    """With no absolute tolerance, which would pass any correlation of 1e-20."""
    return pytest.approx(expected, rel=tolerance, abs=0)


@pytest.mark.parametrize("sigma", [0.01, 0.7, 30])
def test_normal_noise_follows_the_truncated_normal(sigma):
    alphas = [1e-6, 0.9, 1e-50, 0.3, 1e-6]
    curve = Proxy("normal:mean=3,sigma=2", f"normal:mean=-1,sigma={sigma}").curve(alphas)
    spread = math.hypot(2, sigma)
    for alpha, point in zip(alphas, curve, strict=True):
        z = stats.norm.isf(alpha)
        mean = stats.norm.pdf(z) / alpha
        variance = 1 + z * mean - mean**2
        assert point.alpha == alpha
        assert point.threshold == close(2 + spread * z)
        assert point.expected_goal == close(3 + 4 / spread * mean)
        assert point.correlation == close((1 + (sigma / 2) ** 2 / variance) ** -0.5, 1e-8)


@pytest.mark.parametrize("rate", [0.3, 7, 500])
@pytest.mark.parametrize("alpha", [1e-3, 1e-40])
def test_exponential_noise_leaves_the_goal_on_a_plateau(rate, alpha):
    point = Proxy("uniform", f"exponential:rate={rate}").at(alpha)
    assert point.threshold == close(math.log(math.expm1(rate) / rate / alpha) / rate)
    assert point.expected_goal == close(1 / (1 - math.exp(-rate)) - 1 / rate)
    assert point.correlation == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("alpha", [0.4, 1e-8, 1e-40])
def test_two_uniforms_leave_a_triangle(alpha):
    point = Proxy("uniform:low=-1,high=0", "uniform:low=-1,high=0").at(alpha)
    side = math.sqrt(2 * alpha)
    assert (point.threshold, point.expected_goal) == close((-side, -side / 3))
    assert point.correlation == close(0.5)


@pytest.mark.parametrize(
    ("goal", "discrepancy", "alpha"),
    [
        ("uniform:low=-2,high=5", "power_law:exponent=3.2,minimum=0.03", 0.02),
        ("uniform:low=0,high=1", "power_law:exponent=3.01,minimum=1", 1e-5),
        ("uniform:low=0,high=1", "power_law:exponent=4,minimum=2", 1e-45),
        ("uniform:low=0,high=3", "lognormal:mu=0.5,sigma=0.4", 1e-22),
        ("power_law:exponent=6.5,minimum=2", "power_law:exponent=3.7,minimum=0.01", 1e-13),
        ("power_law:exponent=3.4,minimum=1", "normal:mean=1,sigma=3", 1e-9),
        ("normal:mean=1,sigma=0.5", "power_law:exponent=5,minimum=0.1", 1e-7),
        ("lognormal:mu=0,sigma=0.8", "exponential:rate=0.5", 0.6),
        ("exponential:rate=2", "negative_exponential:rate=3", 1e-18),
        ("negative_exponential:rate=1", "worst_case:epsilon=0.3", 0.2),
        ("negative_exponential:rate=1", "worst_case:epsilon=2", 1e-20),
    ],
)
def test_sixty_digits_agree(goal, discrepancy, alpha):
    point = Proxy(goal, discrepancy).at(alpha)
    expected = precise(goal, discrepancy, point.threshold)
    assert (alpha, point.expected_goal, point.correlation) == close(expected)


@pytest.mark.parametrize(
    ("goal", "discrepancy"),
    [
        (stats.beta(0.5, 0.5), stats.t(5)),
        (stats.triang(0.3), stats.gumbel_r(1, 0.2)),
        (stats.gamma(0.5), stats.laplace()),
    ],
)
def test_any_scipy_pair_agrees_with_quadpack(goal, discrepancy):
    point = Proxy(goal, discrepancy).at(0.01)

    def selected(share):
        value = goal.ppf(share)
        return discrepancy.sf(point.threshold - value) * np.array([1, value])

    kinks = [0.3, goal.cdf(point.threshold)]
    (alpha, total), _ = integrate.quad_vec(selected, 0, 1, epsrel=1e-8, points=kinks)
    assert (0.01, point.expected_goal) == close((alpha, total / alpha), 1e-7)


def test_a_scipy_distribution_keeps_its_digits_in_a_far_tail():
    point = Proxy(stats.uniform(), stats.lognorm(0.3)).at(1e-28)
    expected = precise("uniform:low=0,high=1", "lognormal:mu=0,sigma=0.3", point.threshold)
    assert (1e-28, point.expected_goal, point.correlation) == close(expected)


@pytest.mark.parametrize(
    "discrepancy",
    [
        *("uniform:low=2", "exponential", "negative_exponential", "normal:mean=5"),
        *("power_law:exponent=3.05", "lognormal:mu=1", "worst_case"),
    ],
)
def test_a_noise_ratio_sets_the_variance(discrepancy):
    proxy = Proxy("negative_exponential:rate=0.5", discrepancy, noise_ratio=0.3)
    assert proxy.discrepancy.variance == close(0.6**2)


def test_the_peak_is_where_the_marginal_candidate_is_an_average_one():
    goal, noise = stats.uniform(), stats.pareto(2.5, scale=0.02)
    peak = Proxy(goal, noise).peak()

    def moment(power):
        reach = min(1, peak.threshold - 0.02)
        return integrate.quad(lambda g: g**power * noise.pdf(peak.threshold - g), 0, reach)[0]

    assert moment(1) / moment(0) == close(peak.expected_goal, 1e-6)
    assert Proxy("uniform", "exponential").peak() is None
    assert Proxy("normal", "normal").peak() is None


@pytest.mark.parametrize(
    ("goal", "discrepancy", "expected"),
    [
        ("normal", "uniform", "none"),
        ("exponential", "normal", "none"),
        ("power_law:exponent=4", "power_law:exponent=5", "none"),
        ("power_law:exponent=5", "lognormal:sigma=0.3", "none"),
        ("normal", "normal", "weak"),
        ("uniform", "exponential", "weak"),
        ("power_law:exponent=4.5", "power_law:exponent=4", "weak"),
        ("power_law:exponent=5.5", "power_law:exponent=4", "strong"),
        ("uniform", "lognormal", "strong"),
        (stats.uniform(), stats.chi2(1), "strong"),
        ("negative_exponential", "worst_case:epsilon=0.1", "infinite"),
    ],
)
def test_the_regime_is_what_the_far_tail_shows(goal, discrepancy, expected):
    proxy = Proxy(goal, discrepancy)
    assert regime(proxy) == expected
    near, far = proxy.curve([1e-25, 1e-50])
    assert (far.correlation > 0.5) == (expected == "none")
    assert (far.expected_goal < near.expected_goal - 1e-12) == (expected in ("strong", "infinite"))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("uniform", "power_law:exponent=3"), "variance is infinite"),
        (("uniform", "power_law:exponent=2", 0.1), "variance is infinite"),
        (("uniform", stats.cauchy()), "infinite variance"),
        (("uniform", stats.poisson(2)), "continuous"),
        (("uniform", stats.norm(0, -1)), "valid parameters"),
        (("uniform", stats.norm(), 0.1), "cannot rescale"),
        (("uniform", "normal:sigma=2", 0.1), "not both"),
        (("uniform", "pareto"), "must be one of"),
        (("uniform", "normal:sd=2"), "write normal:mean=NUMBER,sigma=NUMBER"),
        (("uniform", "normal:sigma=two"), "must be a number"),
        (("uniform", "power_law"), "needs an exponent"),
        (("uniform:low=1,high=1", "normal"), "high − low"),
        (("uniform", "worst_case:epsilon=1"), "must be negative_exponential"),
    ],
)
def test_an_undefined_case_names_its_cause(given, message):
    with pytest.raises(SettingError, match=message):
        Proxy(*given)


def test_a_threshold_that_floats_cannot_place_is_refused():
    with pytest.raises(SettingError, match="double precision"):
        Proxy(stats.uniform(), stats.uniform()).at(1e-40)
