"""A continuous distribution, known by its density alone.

Everything else is integrated from that, since 1 − cdf has no digits left in a far tail.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from auditcp.settings import SettingError
from auditcp.tails.pieces import MAX_DOUBLINGS, NODES, WEIGHTS, Floats, LogDensity, fit


class Decay(NamedTuple):
    """Far out, the density falls locally as x^−exponent, and that exponent grows as x^growth.

    So growth is 0 for a power law, 1 for an exponential and 2 for a normal distribution.
    """

    growth: float
    exponent: float


class Law:
    """The distribution of `offset` + X. Arguments and methods are about X; `mean` is not.

    With its location kept apart, X can be resolved near an end or a centre at 0.
    """

    def __init__(
        self,
        name: str,
        log_density: LogDensity,
        support: tuple[float, float],
        median: float,
        spread: float,
        offset: float = 0.0,
    ) -> None:
        self.name, self.offset = name, offset
        self.low, self.high = support
        self._log_density, self._median, self._spread = log_density, median, spread
        self.density = fit(name, self._logs, *support, median, spread)
        self.knots = self.density.knots
        below, above = (
            self._beyond(self.knots[0], self.low),
            self._beyond(self.knots[-1], self.high),
        )
        survival = self.density.integral_above(above[0])
        first = survival.integral_above(above[1])
        self._tails = survival, first, first.integral_above(above[2] / 2)
        self._inner_survival = survival(self.knots[1:-1])
        self.mean, self.variance = self._moments(below, above)

    @classmethod
    def of(cls, name: str, distribution: Any) -> "Law":
        """From a continuous SciPy distribution: frozen, or a random variable like `Normal()`."""
        quantile = getattr(distribution, "ppf", None) or getattr(distribution, "icdf", None)
        if quantile is None or not hasattr(distribution, "logpdf"):
            raise SettingError(name, "must be a continuous SciPy distribution")
        quartiles = np.array([quantile(share) for share in (0.25, 0.5, 0.75)])
        if quartiles.ndim > 1 or not (np.diff(quartiles) > 0).all():
            raise SettingError(name, "must be one continuous distribution with valid parameters")
        low, high = map(float, distribution.support())
        spread = float(quartiles[2] - quartiles[0])
        return cls(name, distribution.logpdf, (low, high), float(quartiles[1]), spread)

    def survival(self, x: Floats, goal: Floats | None = None) -> Floats:
        """P(X ≥ x). As a discrepancy, it does not depend on the `goal`."""
        return self._tails[0](x) * (x <= self.knots[-1])

    def excess(self, x: Floats, goal: Floats | None = None) -> tuple[Floats, Floats]:
        """E[(X − x)₊] and E[(X − x)₊²]."""
        short, inside = np.maximum(self.knots[0] - x, 0), x <= self.knots[-1]
        first, half_second = (tail(x) * inside for tail in self._tails[1:])
        return first + short, 2 * half_second + short * (2 * first + short)

    def breaks(self, threshold: float) -> Floats:
        """The values between which `survival` and `excess` are smooth."""
        return self.knots

    def between(self, share: float) -> tuple[float, float]:
        """Values that X exceeds with at least, and at most, this probability."""
        after = int(np.count_nonzero(self._inner_survival >= share))
        return self.knots[after], self.knots[after + 1]

    def decay(self) -> Decay | None:
        """Of the upper tail, with its exponent carried on to 1e60. None if it is bounded."""
        distances = self._spread * 2.0 ** np.arange(MAX_DOUBLINGS)
        logs = self._logs(self._median + distances)
        last = int(np.logical_and.accumulate(logs > -np.inf).sum()) - 1
        if math.isfinite(self.high) or last < 2:
            return None
        before, exponent = (-np.diff(logs[last - 2 : last + 1]) / math.log(2)).tolist()
        growth = round(math.log2(exponent / before), 6)
        return Decay(growth, exponent * (1e60 / float(distances[last])) ** min(growth, 2))

    def _logs(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            logs = np.asarray(self._log_density(x), dtype=np.float64)
        return np.where(np.isfinite(logs), logs, -np.inf)

    def _beyond(self, knot: float, end: float) -> Floats:
        """The mass past the outermost knot, and its first two moments about it, as a power law.

        The mass is negligible, but under a heavy tail its share of the variance is not.
        """
        distance = knot - self._median
        inner, outer = self._logs(self._median + distance * np.array([1, 2]))
        if math.isfinite(end) or outer == -np.inf:
            return np.zeros(3)
        exponent = (inner - outer) / math.log(2)
        if exponent < 3 + 1e-6:
            problem = f"its density falls as x^-{exponent:.3g}, and a correlation needs over 3"
            raise SettingError(self.name, f"has infinite variance: {problem}")
        factors = np.array([math.exp(inner), 1, 2]) * abs(distance) / (exponent - np.arange(1, 4))
        return np.cumprod(factors, dtype=np.float64)

    def _moments(self, below: Floats, above: Floats) -> tuple[float, float]:
        widths = np.diff(self.knots)[:, None]
        x = self.knots[:-1, None] + widths * NODES
        mass, x = self.density(x) * widths * WEIGHTS, x - self._median
        first, second = (mass * x).sum(), (mass * x**2).sum()
        for sign, knot, (m0, m1, m2) in ((-1, self.knots[0], below), (1, self.knots[-1], above)):
            distance = abs(knot - self._median)
            first += sign * (distance * m0 + m1)
            second += distance**2 * m0 + 2 * distance * m1 + m2
        # What a symmetric law leaves here is rounding, which would swamp a goal that returns to 0.
        first *= abs(first) > 1e-13 * self._spread
        return float(self.offset + self._median + first), float(second - first**2)
