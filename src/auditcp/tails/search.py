"""Two searches in one dimension. Importing SciPy's takes longer than computing a whole curve."""

import math
from collections.abc import Callable

_GOLDEN = (math.sqrt(5) - 1) / 2


def falling_root(
    function: Callable[[float], float], low: float, high: float, guesses: list[float]
) -> tuple[float, float]:
    """The nearest point to a falling function's root in [low, high], and its value there.

    Tries the guesses, then takes secant steps, and halves the bracket when they leave it or stall.
    """
    tried: list[tuple[float, float]] = []
    for step in range(1000):
        x = guesses[step] if step < len(guesses) else math.nan
        if step >= max(2, len(guesses)) and step % 8 != 7:
            (x0, y0), (x1, y1) = tried[-2:]
            x = x1 - y1 * (x1 - x0) / (y1 - y0) if y1 != y0 else math.nan
        if not low < x < high:
            x = (low + high) / 2
        value = function(x)
        tried.append((x, value))
        if abs(value) < 1e-12 or not low < x < high:
            break
        low, high = (x, high) if value > 0 else (low, x)
    return min(tried, key=lambda point: abs(point[1]))


def maximum(function: Callable[[float], float], low: float, high: float) -> float:
    """Golden-section search, for a function with one peak in [low, high]."""
    inner = low + _GOLDEN * (high - low)
    best = function(inner)
    for _ in range(36):
        probe = high + _GOLDEN * (low - high)
        if (value := function(probe)) > best:
            high, inner, best = inner, probe, value
        else:
            low, high = high, probe
    return inner
