"""A density as polynomial pieces that keep their relative accuracy far into its tails."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial, chebyshev, legendre
from numpy.typing import NDArray

from auditcp.settings import SettingError

Floats = NDArray[np.float64]
LogDensity = Callable[[Floats], Floats]

EPSILON = np.finfo(np.float64).eps
UPPER_DEPTH, LOWER_DEPTH = -207.0, -60.0
"""The log of the mass left out at each end. Selection looks only at the upper one."""
MAX_DOUBLINGS = 200
MAX_PIECES = 20_000

_CROWD = 2000
_TERMS = 16
_TOLERANCE = 1e-13
_MAX_LOG_RANGE = 5.0
# All but on the ends, so that no kink hides between a piece's last sample and its edge.
_SAMPLES = 0.5 + (0.5 - 1e-13) * chebyshev.chebpts2(_TERMS)
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(2 * _SAMPLES - 1, _TERMS - 1)).T
_TO_POWERS = np.array(
    [
        np.pad(Chebyshev.basis(k, (0, 1)).convert(kind=Polynomial).coef, (0, _TERMS - 1 - k))
        for k in range(_TERMS)
    ]
)
_nodes, _weights = legendre.leggauss(12)
NODES, WEIGHTS = (_nodes + 1) / 2, _weights / 2
"""Gauss–Legendre on [0, 1]. It integrates the product of two pieces to rounding."""


@dataclass(frozen=True)
class Pieces:
    """Polynomials in s, which runs from 0 at a piece's upper knot to 1 at its lower one."""

    knots: Floats
    powers: Floats
    """[terms, pieces]: the coefficients of s⁰, s¹, …"""

    def __call__(self, x: Floats) -> Floats:
        """Outside the knots, the value at the nearest one."""
        x = np.clip(x, self.knots[0], self.knots[-1])
        piece = np.searchsorted(self.knots[1:-1], x)
        upper = self.knots[piece + 1]
        s = (upper - x) / (upper - self.knots[piece])
        value, *lower_terms = self.powers.take(piece, axis=1)[::-1]
        for term in lower_terms:
            value *= s
            value += term
        return value

    def integral_above(self, beyond: float = 0.0) -> "Pieces":
        """x ↦ the integral from x up, given the part `beyond` the last knot."""
        raised = self.powers * np.diff(self.knots) / np.arange(1, len(self.powers) + 1)[:, None]
        above = np.cumsum([beyond, *raised.sum(axis=0)[:0:-1]])[::-1]
        return Pieces(self.knots, np.vstack([above, raised]))


def fit(
    name: str, log_density: LogDensity, low: float, high: float, median: float, spread: float
) -> Pieces:
    """Halves pieces until each is a polynomial to rounding, or holds no mass that matters."""
    knots = [
        *_outwards(log_density, median, -spread, low, LOWER_DEPTH)[::-1],
        median,
        *_outwards(log_density, median, spread, high, UPPER_DEPTH),
    ]
    lower, upper = np.array(knots[:-1]), np.array(knots[1:])
    inside = np.nextafter(low, high), np.nextafter(high, low)
    tolerance, accepted = _TOLERANCE, []
    while len(lower):
        if len(lower) > MAX_PIECES:
            raise SettingError(name, "has a density too rough to integrate")
        width = upper - lower
        logs = log_density(np.clip(upper[:, None] - width[:, None] * _SAMPLES, *inside))
        top, depth = logs.max(axis=1), np.where(upper > median, UPPER_DEPTH, LOWER_DEPTH)
        series = np.exp(logs) @ _TO_CHEBYSHEV
        blur = 16 * EPSILON * np.maximum(abs(lower), abs(upper)) / width
        error = abs(series[:, -2:]).max(axis=1)
        smooth = error <= np.exp(top) * (tolerance + blur)
        smooth &= logs.min(axis=1) >= top - _MAX_LOG_RANGE
        # Weighed as in the variance, of which a heavy tail's faintest piece still holds a share.
        leverage = 1 + ((lower + width / 2 - median) / spread) ** 2
        matters = logs[:, 1:-1].max(axis=1) + np.log(width * leverage) > depth
        done = smooth | ~matters | (blur > 1)
        if len(lower) > _CROWD:  # Some densities are noisy in a far tail, and halving is no help.
            done |= np.exp(top) * width < 1e-12
        series[~smooth, 1:] = 0
        series[~smooth & ~matters] = 0
        accepted.append((lower[done], upper[done], series[done]))
        middle = (lower + upper)[~done] / 2
        lower, upper = np.append(lower[~done], middle), np.append(middle, upper[~done])
        tolerance *= 2  # A narrower piece holds less of the mass, so a kink is settled too.
    lower, upper, series = (np.concatenate(part) for part in zip(*accepted, strict=True))
    order = np.argsort(lower)
    pieces = Pieces(np.append(lower[order], upper.max()), (series[order] @ _TO_POWERS).T.copy())
    return _trimmed(_made_whole(name, pieces, median, (low, high)))


def _outwards(
    log_density: LogDensity, start: float, step: float, end: float, depth: float
) -> list[float]:
    """Knots at doubling distances, up to `end` or to where the mass is gone."""
    knots: list[float] = []
    for _ in range(MAX_DOUBLINGS):
        if abs(end - start) <= 1.25 * abs(step):
            return [*knots, end]
        knots.append(start + step)
        level = log_density(np.array(knots[-1:]))[0] + math.log(abs(step))
        if level < depth and len(knots) > 6:  # Nearer than that, it may be a gap.
            break
        step *= 2
    return knots


def _made_whole(name: str, pieces: Pieces, median: float, ends: tuple[float, float]) -> Pieces:
    """A density that is infinite at an end holds mass nearer to it than floats can tell apart."""
    total, above = pieces.integral_above()(np.array([pieces.knots[0], median]))
    for side, end, mass in zip((0, -1), ends, (total - above, above), strict=True):
        width = np.diff(pieces.knots)[side]
        singular = pieces.knots[side] == end and width < 1e-9 * abs(end)
        if singular and abs(mass - 0.5) > 1e-11:
            pieces.powers[0, side] += (0.5 - mass) / width
        elif not abs(mass - 0.5) < 1e-7:
            problem = f"one side of its median holds a mass of {mass:.8g}"
            raise SettingError(name, f"has a density that cannot be integrated: {problem}")
    return pieces


def _trimmed(pieces: Pieces) -> Pieces:
    first, last = np.flatnonzero(pieces.powers.any(axis=0))[[0, -1]]
    return Pieces(pieces.knots[first : last + 2], pieces.powers[:, first : last + 1].copy())
