import math

import numpy as np
import pytest
from scipy import stats

from auditcp.audit.releases import Ladder, Naive, OneShot, Rounded, Thresholdout
from auditcp.settings import SettingError


def rng(seed=0):
    return np.random.default_rng(seed)


def levels(release, means):
    return [release.level(np.array([mean]), False) for mean in means]


def test_a_one_sided_ladder_follows_only_large_improvements():
    ladder = Ladder(rng(), threshold=0.1, two_sided=False)
    assert levels(ladder, [-0.05, 3.0, -0.2, -0.25, 1.0, -0.4]) == [0, 0, -0.2, -0.2, -0.2, -0.4]


def test_thresholdout_with_little_noise_is_a_two_sided_ladder():
    means = rng().normal(0, 0.05, 300).cumsum()
    quiet = Thresholdout(rng(), threshold=0.1, noise=1e-12)
    assert levels(quiet, means) == pytest.approx(levels(Ladder(rng(), 0.1), means), abs=1e-9)


def test_thresholdout_adds_laplace_noise_to_each_new_level():
    means = np.tile([1.0, -1.0], 1000)
    errors = levels(Thresholdout(rng(), threshold=0.1, noise=0.01), means) - means
    assert stats.kstest(errors, stats.laplace(scale=0.01).cdf).pvalue > 0.01


def test_thresholdout_blurs_its_threshold():
    # The tail of the sum of Laplace noises of scales 4 and 2, at 4.
    expected = (16 * math.exp(-1) - 4 * math.exp(-2)) / 24
    shared = rng()
    spoke = [levels(Thresholdout(shared, 10, 1), [6.0]) != [0] for _ in range(5000)]
    assert np.mean(spoke) == pytest.approx(expected, abs=0.02)


def test_thresholdout_stays_put_once_its_budget_is_spent():
    told = levels(Thresholdout(rng(), budget=3), [1.0, 2.0, 3.0, 4.0, 5.0])
    assert told == pytest.approx([1, 2, 3, 3, 3], abs=0.01)


def test_thresholdout_resumes_exactly():
    means = rng().normal(0, 0.02, 200).cumsum()
    first, second = (Thresholdout(rng(seed), budget=50) for seed in (1, 2))
    levels(first, means[:80])
    second.load_state_dict(first.state_dict())
    assert levels(second, means[80:]) == levels(first, means[80:])


@pytest.mark.parametrize("release", [Naive, Ladder, Rounded, OneShot, Thresholdout])
def test_a_release_of_the_mean_never_reads_the_units(release):
    class OnlyMean:
        def mean(self):
            return -0.5

    assert release(rng()).level(OnlyMean(), True) == pytest.approx(-0.5, abs=0.01)


@pytest.mark.parametrize(
    ("release", "setting", "value"),
    [(Ladder, "two_sided", "no"), (Thresholdout, "noise", 0), (Thresholdout, "budget", 0.5)],
)
def test_a_bad_setting_is_named(release, setting, value):
    with pytest.raises(SettingError, match=setting):
        release(rng(), **{setting: value})
