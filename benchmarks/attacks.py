"""What a query costs as the panel grows, and what the paper's two label experiments cost a seed."""

import tempfile
import time
import timeit
from functools import partial

import numpy as np

from auditcp.attacks.feedback import Feedback
from auditcp.attacks.panels import GridPanel, LabelPanel, Panel
from auditcp.audit.releases import FreshSubsample, Naive
from tests.commands import finished

SEEDS = 3
CELLS_PER_GRID = 135


def grids(units: int, rng: np.random.Generator) -> GridPanel:
    owners = np.repeat(np.arange(units), CELLS_PER_GRID)
    probabilities = np.full((len(owners), 11), 1 / 11, np.float32)
    return GridPanel(probabilities, rng.integers(10, size=len(owners)), owners, 0 * owners, 1)


def show_queries(name: str, panel: Panel, rng: np.random.Generator) -> None:
    naive, halves = (Feedback(panel, release(rng), 10**9) for release in (Naive, FreshSubsample))
    offsets = rng.normal(size=panel.shape)
    choices = rng.integers(10, size=len(offsets))
    queries = (
        (partial(naive.probe, 0, offsets[0]), 1000),
        (partial(halves.probe, 0, offsets[0]), 200),
        (partial(naive.menu(offsets[:10]), choices), 200),
        (partial(naive.ask, offsets), 5),
    )
    costs = [min(timeit.repeat(query, number=times, repeat=3)) / times for query, times in queries]
    cells = "".join(f"{cost * 1e6:12.1f}" for cost in costs)
    print(f"{name:7}{len(offsets):7,}{cells}{costs[-1] / costs[0]:12.0f}")


def main() -> None:
    rng = np.random.default_rng(0)
    titles = ("one unit", "subsampled", "menu", "rescoring", "ratio")
    print("µs a query    " + "".join(f"{title:>12}" for title in titles))
    for units in (200, 12_288):
        show_queries("labels", LabelPanel(rng.integers(10, size=units), 10), rng)
    for units in (200, 12_288):
        show_queries("grids", grids(units, rng), rng)
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        for seed in range(SEEDS):
            for name in ("holdout_attack", "attack_scaling"):
                finished(out, f"experiment={name}", f"seed={seed}")
        print(f"holdout_attack and attack_scaling: {(time.perf_counter() - start) / SEEDS:.2f} s")


if __name__ == "__main__":
    main()
