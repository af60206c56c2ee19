"""What unlimited selection does to the goal, from how the two upper tails compare."""

import math
from typing import Literal

from auditcp.tails.exact import Proxy
from auditcp.tails.laws import Decay, Law

Regime = Literal["none", "weak", "strong", "infinite"]

MEANINGS: dict[Regime, str] = {
    "none": "the measure stays correlated with the goal, however hard it is optimised",
    "weak": "the correlation falls to 0, but selecting harder does not lower the goal",
    "strong": "in the end the correlation is negative, and selecting harder lowers the goal",
    "infinite": "selecting harder lowers the goal without bound",
}
_SLACK = 0.02
"""Powers and logarithms in front of an exponential tail move its growth by less than this."""


def regime(proxy: Proxy) -> Regime:
    """As α → 0. The turn of a strong regime may come later than any α that matters."""
    if not isinstance(proxy.discrepancy, Law):
        return "infinite"
    goal, noise = proxy.goal.decay(), proxy.discrepancy.decay()
    if noise is None:
        return "none"
    goal = goal or Decay(math.inf, math.inf)
    lead = goal.exponent - noise.exponent  # Positive if the noise has the heavier tail.
    if noise.growth < 1 - _SLACK:
        # An outlier that is all goal adds m to it, and is m^lead times rarer than one of noise.
        return "none" if lead < 1e-6 else "weak" if lead < 1 + 1e-6 else "strong"
    if goal.growth < 1 + _SLACK and lead < -1e-6 * noise.exponent:
        return "none"
    # A tail just heavier than an exponential, such as a chi-square's, gives back some of the gain.
    return "strong" if proxy.at(1e-30).correlation < -1e-9 else "weak"
