"""Time `auditcp report` on sweeps of 1, 140 and 1,400 runs: `python -m benchmarks.report [DIR]`.

The runs are copies of one real run, stretched to 5,000 steps, with noise on their figures.
With DIR, the sweeps and their reports are kept there.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from auditcp.runs.folder import RunFolder
from tests.commands import AUDITCP, finished
from tests.report.copies import POLICIES, Copier, write, write_rows

STEPS = 5000
RATES = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.003, 0.004, 0.006, 0.01, 0.02)
SWEEPS = {"one": (1, 1, 1), "policies": (7, 1, 20), "grid": (7, 10, 20)}
"""How many policies, learning rates and seeds."""


def jittered(node: Any, shift: float, rng: np.random.Generator) -> Any:
    if isinstance(node, dict):
        return {key: jittered(value, shift, rng) for key, value in node.items()}
    return node * rng.normal(shift, 0.02) if isinstance(node, float) else node


def vary(folder: RunFolder, shift: float, shares: np.ndarray, rng: np.random.Generator) -> None:
    result = folder.result()
    varied = {
        key: jittered(result[key], shift, rng) for key in ("audit", "families", "noise_share")
    }
    write(folder.result_file, result | varied)
    rows = [jittered(row, shift, rng) for row in folder.rows("monitor")]
    stretch = STEPS // (len(rows) - 1)
    draws = np.zeros(len(shares), dtype=int)
    for index, row in enumerate(rows):
        row["step"] = index * stretch
        row["allocation"] = dict(zip(row["allocation"], draws.tolist(), strict=True))
        draws += rng.multinomial(stretch, shares)
    write_rows(folder.table_file("monitor"), rows)


def sweep(real: RunFolder, out: Path, policies: int, rates: int, seeds: int) -> None:
    copier, rng = Copier(real), np.random.default_rng(0)
    steps = itertools.islice(itertools.cycle(real.rows("metrics")), STEPS)
    out.mkdir()
    write_rows(out / "metrics.jsonl", (row | {"step": i + 1} for i, row in enumerate(steps)))
    for policy, rate in itertools.product(list(POLICIES)[:policies], RATES[:rates]):
        shift = rng.normal(1, 0.05)
        shares = rng.dirichlet(np.full(len(copier.result["allocation"]), 8))
        for seed in range(seeds):
            folder = copier.finished(out, seed, policy, typed={"steps": STEPS, "recipe.lr": rate})
            folder.table_file("metrics").hardlink_to(out / "metrics.jsonl")
            vary(folder, shift, shares, rng)


def measure(root: Path) -> None:
    real = finished(root / "real", "steps=40", "curve_points=20", "panels.held_back=256")
    print(f"{'runs':>6}{'groups':>8}{'seconds':>9}{'against one run':>17}{'page, MB':>10}")
    first = None
    for name, (policies, rates, seeds) in SWEEPS.items():
        sweep(real, root / name, policies, rates, seeds)
        os.sync()
        start = time.perf_counter()
        subprocess.run([*AUDITCP, "report", root / name], check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        first = first or seconds
        size = (root / name / "report.html").stat().st_size / 1e6
        groups = policies * rates
        print(
            f"{groups * seeds:>6}{groups:>8}{seconds:>9.1f}{seconds / first:>16.1f}×{size:>10.1f}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1] if sys.argv[1:] else scratch))
