"""A million steps of each learning scheduler, on rewards from 1e-300 to 1e300 in size.

python -m benchmarks.schedulers [STEPS]
"""

import sys
import time
from functools import partial

import numpy as np

from auditcp.schedulers.exp3 import Exp3, Exp3S
from auditcp.schedulers.greedy import EpsilonGreedy, Ucb

SOURCES, BEST, EPOCHS = 32, 5, 7
LEARNERS = {
    "exp3": Exp3,
    "exp3 signed": partial(Exp3, feed="signed"),
    "exp3s": Exp3S,
    "ucb": Ucb,
    "epsilon_greedy": EpsilonGreedy,
}


def main(steps: int) -> None:
    np.seterr(over="raise", invalid="raise")
    rng = np.random.default_rng(0)
    sizes = np.logspace(-300, 300, EPOCHS)[np.arange(steps) * EPOCHS // steps].tolist()
    noise = rng.normal(0, 0.3, steps).tolist()
    for name, make in LEARNERS.items():
        scheduler, best = make(SOURCES, rng), 0
        start = time.perf_counter()
        for size, error in zip(sizes, noise, strict=True):
            source = scheduler.choose()
            scheduler.update(source, size * ((source == BEST) + error))
            best += source == BEST
        microseconds = (time.perf_counter() - start) / steps * 1e6
        print(f"{name}: {microseconds:.0f} µs a step, {best / steps:.0%} on the best source")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
