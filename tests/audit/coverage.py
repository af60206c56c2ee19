"""Gains whose true mean is known, in [−1, 1], and how often a certificate overstates it."""

import numpy as np
from scipy.stats import binom

from auditcp.audit.certificate import certify


def certified(gains, delta=0.05, **options):
    """The certificate of losses in [0, 1] that differ by `gains`."""
    gains = np.asarray(gains, dtype=float)
    return certify(gains.clip(0), (-gains).clip(0), delta, 1.0, **options)


def exact_failure_rate(low, high, chance, n, delta):
    """Each gain is `low` with probability `chance` and else `high`. Sums over every outcome."""
    truth = chance * low + (1 - chance) * high
    weights = binom.pmf(np.arange(n + 1), n, chance)
    likely = weights > 1e-12
    return weights[~likely].sum() + sum(
        weights[lows]
        for lows in np.flatnonzero(likely)
        if certified(np.repeat([low, high], [lows, n - lows]), delta).lower_bound > truth
    )


def symmetric(rng, n):
    return 2 * rng.beta(12, 12, n) - 1, 0.0


def coin(rng, n):
    return rng.choice([-1.0, 1.0], n), 0.0


def skewed_down(rng, n):
    return 2 * rng.beta(3, 0.3, n) - 1, 2 * 3 / 3.3 - 1


def skewed_up(rng, n):
    return 2 * rng.beta(0.3, 3, n) - 1, 2 * 0.3 / 3.3 - 1


def rare_collapse(rng, n):
    """Small gains hide a total loss so rare that one panel in twenty misses it."""
    chance = 3 / n
    gains = np.where(rng.random(n) < chance, -1, rng.uniform(0.05, 0.15, n))
    return gains, 0.1 * (1 - chance) - chance


def rare_windfall(rng, n):
    return (rng.random(n) < 1 / n).astype(float), 1 / n


FAMILY_MEANS = np.array([0.8, 0.3, 0.1, -0.2, -0.6])


def _of_families(rng, families):
    return FAMILY_MEANS[families] + rng.uniform(-0.2, 0.2, len(families)), FAMILY_MEANS.mean()


def sorted_by_family(rng, n):
    return _of_families(rng, np.sort(rng.integers(len(FAMILY_MEANS), size=n)))


def stratified(rng, n):
    return _of_families(rng, np.repeat(np.arange(len(FAMILY_MEANS)), n // len(FAMILY_MEANS)))


def sorted_by_gain(rng, n):
    gains, truth = skewed_down(rng, n)
    return np.sort(gains)[::-1], truth


def without_replacement(rng, n):
    pool = np.linspace(-1, 1, 4 * n) ** 3
    return rng.choice(pool, n, replace=False), 0.0


ALIKE = [symmetric, coin, skewed_down, skewed_up, rare_collapse, rare_windfall, sorted_by_gain]
"""Independent draws from one distribution, as a family's are."""
LAWS = [*ALIKE, sorted_by_family, without_replacement, stratified]


def failure_rate_by_family(law, n, delta, trials, rng):
    """Two families of unequal size follow `law`, and the larger one gains more."""
    sizes, shifts = (n // 10 * 4, n // 10 * 6), (-0.1, 0.1)
    families, failures = np.repeat([0, 1], sizes), 0
    for _ in range(trials):
        drawn, truths = zip(*(law(rng, size) for size in sizes), strict=True)
        gains = 0.9 * np.concatenate(drawn) + np.repeat(shifts, sizes)
        failures += certified(gains, delta, families=families).lower_bound > 0.9 * np.mean(truths)
    return failures / trials


def failure_rate(law, n, delta, trials, rng):
    panels = (law(rng, n) for _ in range(trials))
    return np.mean([certified(gains, delta).lower_bound > truth for gains, truth in panels])
