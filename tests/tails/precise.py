"""The same figures in 60 digits, from textbook partial moments. It shares no code with `tails`."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import mpmath

mp = mpmath.mp.clone()
mp.dps = 60
# Far out in a heavy tail the answer is 1e-20 of its terms, which need the digits more than nodes.
RULE = mpmath.calculus.quadrature.GaussLegendre(mp).calc_nodes(3, mp.prec)


class Family(NamedTuple):
    density: Callable
    above: Callable
    """(x, goal) to E[X^k; X ≥ x] for k = 0, 1, 2."""
    low: float
    high: float
    marks: list
    """Where the density changes fastest."""
    scale: float


def uniform(low, high):
    def above(x, goal):
        x = min(max(x, low), high)
        return [(high**k - x**k) / k / (high - low) for k in (1, 2, 3)]

    return Family(lambda x: 1 / (high - low), above, low, high, [low, high], high - low)


def exponential(rate):
    def above(x, goal):
        x = max(x, 0)
        mean = x + 1 / rate
        return [mp.exp(-rate * x) * moment for moment in (1, mean, mean**2 + rate**-2)]

    return Family(lambda x: rate * mp.exp(-rate * x), above, 0, mp.inf, [0], 1 / rate)


def negative_exponential(rate):
    mirror = exponential(rate)

    def above(x, goal):
        whole, rest = mirror.above(0, goal), mirror.above(-x, goal)
        return [(-1) ** k * (whole[k] - rest[k]) for k in range(3)]

    return Family(lambda x: mirror.density(-x), above, -mp.inf, 0, [0], 1 / rate)


def normal(mean, sigma):
    def density(x):
        return mp.npdf(x, mean, sigma)

    def above(x, goal):
        mass, edge = _normal_tail((x - mean) / sigma), sigma**2 * density(x)
        return [mass, mean * mass + edge, (mean**2 + sigma**2) * mass + (x + mean) * edge]

    return Family(density, above, -mp.inf, mp.inf, [mean], sigma)


def power_law(exponent, minimum):
    def density(x):
        return (exponent - 1) / x * (minimum / x) ** (exponent - 1)

    def above(x, goal):
        x = max(x, minimum)
        return [density(x) * x ** (k + 1) / (exponent - 1 - k) for k in range(3)]

    return Family(density, above, minimum, mp.inf, [minimum], minimum / exponent)


def lognormal(mu, sigma):
    def density(x):
        return mp.npdf(mp.log(x), mu, sigma) / x

    def above(x, goal):
        z = (mp.log(max(x, 0)) - mu) / sigma
        return [
            mp.exp(k * mu + (k * sigma) ** 2 / 2) * _normal_tail(z - k * sigma) for k in range(3)
        ]

    return Family(density, above, 0, mp.inf, [0, mp.exp(mu)], sigma * mp.exp(mu))


def _normal_tail(z):
    return mp.ncdf(-z) if abs(z) < 25 else mp.mpf(z < 0)


def _worst_case(epsilon, threshold):
    def parts(goal):
        b = 4 + 1 / (1 - goal)
        r = (b - 1) / (b - 2)
        eta = epsilon * mp.sqrt(2 / (r**2 + (b - 1) / (b - 3)))
        return b, eta, -r * eta

    def above(x, goal):
        b, eta, atom = parts(goal)
        tail = power_law(b, eta).above(x, goal)
        return [(tail[k] + atom**k * (atom >= x)) / 2 for k in range(3)]

    marks = [
        mp.findroot(lambda x, i=i: parts(min(threshold - x, mp.zero))[i] - x, 0) for i in (1, 2)
    ]
    return Family(None, above, -mp.inf, mp.inf, marks, epsilon)


def _family(text, threshold=None):
    name, _, listed = text.partition(":")
    values = [mp.mpf(float(item.partition("=")[2])) for item in listed.split(",")]
    return _worst_case(*values, threshold) if name == "worst_case" else globals()[name](*values)


def _moments(goal, noise, threshold):
    """P, and the moments G, G², M, M² and GM, over M ≥ threshold."""
    marks = [(g, goal.scale) for g in goal.marks]
    marks += [(threshold - x, noise.scale) for x in noise.marks]
    reach = 1e3 * (max(abs(g) for g, _ in marks) + goal.scale + noise.scale)
    cuts = {g for g, _ in marks}
    for g, scale in marks:
        steps = int(mp.log(reach / scale, 4)) + 1
        cuts |= {g + sign * scale * 4**k for k in range(steps) for sign in (-1, 1)}
    cuts = sorted(g for g in cuts if goal.low <= g <= goal.high)

    def terms(g):
        p, x, xx = (goal.density(g) * moment for moment in noise.above(threshold - g, g))
        return [p, g * p, g * g * p, g * p + x, g * g * p + 2 * g * x + xx, g * g * p + g * x]

    @cache
    def rule(a, b):
        weights = [weight * (b - a) / 2 for _, weight in RULE]
        values = [terms((a + b + node * (b - a)) / 2) for node, _ in RULE]
        return mp.matrix([mp.fdot(weights, column) for column in zip(*values, strict=True)])

    def refined(a, b):
        middle = (a + b) / 2
        halves = rule(a, middle) + rule(middle, b)
        if all(abs(halves[i] - rule(a, b)[i]) <= 1e-13 * rough[i] for i in (0, 2)):
            return halves
        return refined(a, middle) + refined(middle, b)

    spans = list(pairwise(cuts))
    rough = sum(rule(a, b) for a, b in spans)
    total = sum(refined(a, b) for a, b in spans)
    if goal.high == mp.inf:  # So far out, every candidate is selected.
        (p, g, gg), (_, x, xx) = goal.above(cuts[-1], None), noise.above(-reach, None)
        total += mp.matrix([p, g, gg, g + p * x, gg + 2 * g * x + p * xx, gg + g * x])
    return total


def precise(goal, discrepancy, threshold):
    """α, the expected goal and the correlation. Give every parameter, in its usual order."""
    threshold = mp.mpf(threshold)
    alpha, *rest = _moments(_family(goal), _family(discrepancy, threshold), threshold)
    g, gg, m, mm, gm = (moment / alpha for moment in rest)
    return float(alpha), float(g), float((gm - g * m) / mp.sqrt((gg - g * g) * (mm - m * m)))
