"""What a panel that steered nothing shows about the true fall in loss."""

import math
from dataclasses import dataclass

from auditcp.audit.loss import MAX_LOSS, Losses, checked


def hoeffding_deviation(units: int, delta: float, max_loss: float = MAX_LOSS) -> float:
    """Δ of Corollary 1 for one model: its panel loss is this close to its true loss."""
    return max_loss * math.sqrt(math.log(2 / delta) / (2 * units))


@dataclass(frozen=True)
class Certificate:
    """With probability 1 − `delta`, the true loss fell by at least `lower_bound`."""

    gain: float
    lower_bound: float
    hoeffding_lower_bound: float
    n: int
    delta: float


def certify(before: Losses, after: Losses, delta: float, max_loss: float = MAX_LOSS) -> Certificate:
    """Both models are scored on the same independent units, and neither was chosen with them."""
    before, after = checked(before, max_loss), checked(after, max_loss)
    if len(before) != len(after):
        raise ValueError(f"{len(before)} losses before, but {len(after)} after")
    gain = float(before.mean() - after.mean())
    # One tail for each of the two models costs what two tails for one model do.
    bound = gain - 2 * hoeffding_deviation(len(before), delta, max_loss)
    return Certificate(gain, bound, bound, len(before), delta)
