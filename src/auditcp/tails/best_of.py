"""What to expect from the best of n candidates, estimated from one larger sample."""

import numpy as np

from auditcp.tails.pieces import Floats


def best_of(n: int, measure: Floats, values: Floats) -> float:
    """The value of the candidate with the highest measure, averaged over every subset of n.

    A tie goes to the earlier candidate, which is fair if they were drawn independently.
    """
    size = len(measure)
    below = size - 1 - np.arange(size - n)
    # The share of subsets that each rank wins: C(candidates below it, n − 1) / C(size, n).
    wins = np.cumprod(np.append(n / size, (below - n + 1) / below))
    return float(wins @ values[np.argsort(-measure, kind="stable")[: len(wins)]])
