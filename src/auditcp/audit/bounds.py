"""How far a reused panel's loss can stray from the true loss (Corollary 1 and appendix A.2).

Each `*_deviation` is a Δ. With probability 1 − `delta` over the draw of the panel's independent
units, every model in question has a panel loss within Δ of its true loss. Signed rewards then
overstate true progress by at most 2Δ, the budget of Theorem 2.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from numbers import Integral

from auditcp.audit.loss import MAX_LOSS
from auditcp.settings import SettingError, number

MAX_UNITS = 10**18
SOFTMAX_LIPSCHITZ = math.sqrt(2)
"""The gradient of cross-entropy in the logits, p − onehot, is never longer than this."""


def finite_class_deviation(
    units: int, models: int = 1, delta: float = 0.05, max_loss: float = MAX_LOSS
) -> float:
    """Δ of Corollary 1, for `models` models that were fixed before the panel was drawn."""
    return covering_deviation(units, math.log(count("models", models)), 0, delta, max_loss)


def covering_deviation(
    units: int, log_cover: float, epsilon: float, delta: float = 0.05, max_loss: float = MAX_LOSS
) -> float:
    """Δ for a class that has exp(`log_cover`) representatives.

    Every model's loss is within `epsilon` of one representative's on every example. Going to the
    representative and back costs `epsilon` once on the panel and once in the population.
    """
    nats = number("log_cover", log_cover, 0) + math.log(2) + surprise(delta)
    sampling = math.sqrt(nats / (2 * count("units", units)))
    max_loss = number("max_loss", max_loss, 0, exclusive=True)
    return 2 * number("epsilon", epsilon, 0) + max_loss * sampling


def linear_class_deviation(
    units: int,
    parameters: int,
    weight_norm: float,
    feature_norm: float,
    lipschitz: float = SOFTMAX_LIPSCHITZ,
    delta: float = 0.05,
    max_loss: float = MAX_LOSS,
) -> float:
    """Δ for all predictors Wx on fixed features, where ‖W‖ ≤ `weight_norm`, ‖x‖ ≤ `feature_norm`.

    Norms are Euclidean, over all of W's `parameters` entries, and the loss is `lipschitz` in Wx.
    """
    parameters = count("parameters", parameters)
    reach = (
        number("weight_norm", weight_norm, 0)
        * number("feature_norm", feature_norm, 0)
        * number("lipschitz", lipschitz, 0)
    )

    def covered(radius: float) -> float:
        # By volume, (1 + 2/r)^d balls of radius r cover the unit ball.
        log_cover = parameters * math.log1p(2 / radius) if radius < 1 else 0
        return covering_deviation(units, log_cover, reach * radius, delta, max_loss)

    # The radius is chosen without the panel, so taking the best one costs nothing.
    return min(covered(2 ** (-step / 4)) for step in range(256))


def leak_deviation(
    units: int, bits: float, delta: float = 0.05, max_loss: float = MAX_LOSS
) -> float:
    """Δ for the first and last model of any learner that is told at most `bits` about the panel.

    Given its own randomness, the learner can end at 2^bits models. The first model is one more.
    """
    bits = number("bits", bits, 0)
    return covering_deviation(units, bits * math.log(2) + math.log1p(2**-bits), 0, delta, max_loss)


def is_vacuous(deviation: float, max_loss: float = MAX_LOSS) -> bool:
    """Whether the budget 2Δ is as large as any gain can be, so that none shows a true fall."""
    return 2 * number("deviation", deviation, 0) >= number("max_loss", max_loss, 0, exclusive=True)


def describe_budget(deviation: float, max_loss: float = MAX_LOSS) -> str:
    budget = f"2Δ = {2 * deviation:.4g}"
    if is_vacuous(deviation, max_loss):
        return f"{budget}, which is vacuous: no gain can exceed {max_loss:.4g}"
    return budget


def units_needed(
    resolution: float, deviation: Callable[[int], float] = finite_class_deviation
) -> int:
    """The smallest panel whose budget, twice `deviation(units)`, is at most `resolution`."""
    resolution = number("resolution", resolution, 0, exclusive=True)
    sizes = range(1, MAX_UNITS + 1)
    index = bisect_left(sizes, True, key=lambda units: 2 * deviation(units) <= resolution)
    if index == len(sizes):
        raise SettingError("resolution", f"no panel of up to 10^18 units reaches {resolution:g}")
    return sizes[index]


def surprise(delta: float) -> float:
    """ln(1/δ)."""
    return -math.log(number("delta", delta, 0, 1, exclusive=True))


def count(name: str, value: object) -> int:
    """A positive integer of any size, NumPy's included."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise SettingError(name, f"must be a whole number, at least 1, not {value!r}")
    return int(value)
