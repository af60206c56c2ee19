"""What a panel that steered nothing shows about the true fall in loss."""

import math
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from auditcp.audit.betting import ByFamily, Pooled
from auditcp.audit.bounds import count, finite_class_deviation, surprise, units_needed
from auditcp.audit.loss import MAX_LOSS, Losses, checked
from auditcp.settings import number

UNITS_PER_FAMILY = 64
"""From this mean size on, naming the families pays, and a random panel misses none of them."""


@dataclass(frozen=True)
class Certificate:
    """With probability 1 − `delta`, the true loss fell by at least `lower_bound`.

    `Certificate(**result["certificate"])` restores a run's.
    """

    gain: float
    """The mean over the units."""
    lower_bound: float
    hoeffding_lower_bound: float
    """For comparison. Each bound holds alone; the larger of the two has not been paid for."""
    n: int
    delta: float
    max_loss: float
    candidates: int
    """The bounds hold even if this was picked, by these figures, as the best of so many."""
    sample: dict[str, Any]
    """All that the bounds read of the units' gains, which are divided by `max_loss`."""

    def __str__(self) -> str:
        """The claim in words. Its bound is rounded down."""
        bound = float(Context(4, ROUND_FLOOR).create_decimal(self.lower_bound))
        measured = f"The gain on {self.n:,} held-back unit{'s' * (self.n != 1)} is {self.gain:.4g}."
        if bound <= 0:
            return f"{measured} That certifies no true fall (bound {bound:g})."
        chance = 1 - Decimal(str(self.delta))
        return f"{measured} With probability {chance} the true loss fell by at least {bound:g}."

    @property
    def estimate(self) -> float:
        """What the bet is centred on: `gain` or, by family, the mean of the families' gains."""
        return self.max_loss * self._sample().mean

    def among(self, candidates: int) -> "Certificate":
        """The certificate that is left when this one is picked from `candidates` like it."""
        candidates = self.candidates * count("candidates", candidates)
        return _certificate(self.gain, self._sample(), self.delta, self.max_loss, candidates)

    def units_for(self, slack: float) -> int:
        """A forecast of the panel size at which gains like these are certified within `slack`."""
        sample = self._sample()

        def deviation(units: int) -> float:
            resized = sample._replace(n=units)
            forecast = _certificate(
                self.estimate, resized, self.delta, self.max_loss, self.candidates
            )
            return (forecast.gain - forecast.lower_bound) / 2

        return units_needed(number("slack", slack, 0, exclusive=True), deviation)

    def _sample(self) -> Pooled | ByFamily:
        return ByFamily(**self.sample) if "families" in self.sample else Pooled(**self.sample)


def certify(
    before: Losses,
    after: Losses,
    delta: float = 0.05,
    max_loss: float = MAX_LOSS,
    *,
    candidates: int = 1,
    families: ArrayLike | None = None,
) -> Certificate:
    """Both models are scored on the same independent units, which may be sorted or stratified.

    The units played no part in making either model, beyond a pick among `candidates` pairs.
    `families` labels each unit with the family that it is a random draw from. `lower_bound` is
    then about an equal mix of these families, whatever their sizes.
    """
    max_loss = number("max_loss", max_loss, 0, exclusive=True)
    before, after = checked(before, max_loss), checked(after, max_loss)
    if len(before) != len(after):
        raise ValueError(f"{len(before)} losses before, but {len(after)} after")
    gains = (before - after) / max_loss
    sample: Pooled | ByFamily
    if families is None:
        sample = Pooled.of(gains)
    elif np.shape(families) == gains.shape:
        sample = ByFamily.of(gains, np.unique(families, return_inverse=True)[1])
    else:
        raise ValueError(f"{len(gains)} losses, but families of shape {np.shape(families)}")
    gain = float(before.mean() - after.mean())
    return _certificate(gain, sample, delta, max_loss, count("candidates", candidates))


def _certificate(
    gain: float, sample: Pooled | ByFamily, delta: float, max_loss: float, candidates: int
) -> Certificate:
    bound = min(gain, max_loss * sample.lower_mean(surprise(delta) + math.log(candidates)))
    # One tail for each of the two models costs what two tails for one model do.
    hoeffding = gain - 2 * finite_class_deviation(sample.n, candidates, delta, max_loss)
    return Certificate(
        gain, bound, hoeffding, sample.n, delta, max_loss, candidates, sample._asdict()
    )
