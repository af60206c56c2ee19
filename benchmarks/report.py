"""Time `auditcp report` on sweeps of 1 to 1,400 runs: `python -m benchmarks.report [DIR]`.

The runs are copies of one real run, stretched to more steps, with noise on their figures.
With DIR, the sweeps and their reports are kept there.
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from auditcp.runs.folder import RunFolder
from tests.commands import AUDITCP, finished
from tests.report.copies import POLICIES, Copier, write, write_rows

STEPS = 5000
SWEEPS = {
    "one": (1, 1, 1, 1),
    "seeds": (1, 1, 20, 1),
    "policies": (7, 1, 20, 1),
    "long": (7, 1, 20, 10),
    "grid": (7, 10, 20, 1),
    "wide": (7, 100, 2, 1),
}
"""How many policies, learning rates and seeds, and times the steps and the points of a curve."""
# A process of its own, as a child's peak memory starts from its parent's, which holds torch.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def jittered(node: Any, shift: float, rng: np.random.Generator) -> Any:
    if isinstance(node, dict):
        return {key: jittered(value, shift, rng) for key, value in node.items()}
    return node * rng.normal(shift, 0.02) if isinstance(node, float) else node


def vary(
    folder: RunFolder, length: int, shift: float, shares: np.ndarray, rng: np.random.Generator
) -> None:
    result = folder.result()
    varied = {
        key: jittered(result[key], shift, rng) for key in ("audit", "families", "noise_share")
    }
    write(folder.result_file, result | varied)
    first, *later = folder.rows("monitor")
    rows = [jittered(row, shift, rng) for row in [first, *np.repeat(later, length)]]
    stretch = STEPS // len(later)
    draws = np.zeros(len(shares), dtype=int)
    for index, row in enumerate(rows):
        row["step"] = index * stretch
        row["allocation"] = dict(zip(row["allocation"], draws.tolist(), strict=True))
        draws += rng.multinomial(stretch, shares)
    write_rows(folder.table_file("monitor"), rows)


def sweep(real: RunFolder, out: Path, policies: int, rates: int, seeds: int, length: int) -> None:
    copier, rng = Copier(real), np.random.default_rng(0)
    steps = itertools.islice(itertools.cycle(real.rows("metrics")), STEPS * length)
    out.mkdir()
    write_rows(out / "metrics.jsonl", (row | {"step": i + 1} for i, row in enumerate(steps)))
    for policy, rate in itertools.product(list(POLICIES)[:policies], range(1, rates + 1)):
        shift = rng.normal(1, 0.05)
        shares = rng.dirichlet(np.full(len(copier.result["allocation"]), 8))
        typed = {"steps": STEPS * length, "recipe.lr": rate / 10_000}
        for seed in range(seeds):
            folder = copier.finished(out, seed, policy, typed=typed)
            folder.table_file("metrics").hardlink_to(out / "metrics.jsonl")
            vary(folder, length, shift, shares, rng)


def measure(root: Path) -> None:
    real = finished(root / "real", "steps=40", "curve_points=20", "panels.held_back=256")
    line = "{:>6}{:>8}{:>8}{:>8}{:>10}{:>10}"
    print(line.format("runs", "groups", "steps", "CPU s", "peak MB", "page MB"))
    for name, (policies, rates, seeds, length) in SWEEPS.items():
        sweep(real, root / name, policies, rates, seeds, length)
        command = [sys.executable, "-c", METER, *AUDITCP, "report", root / name]
        seconds, peak = map(float, subprocess.check_output(command).split())
        page = (root / name / "report.html").stat().st_size / 1e6
        sizes = policies * rates * seeds, policies * rates, STEPS * length
        print(line.format(*sizes, f"{seconds:.1f}", f"{peak:.0f}", f"{page:.1f}"), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1] if sys.argv[1:] else scratch))
