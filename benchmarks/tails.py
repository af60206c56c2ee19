"""The tail diagnosis's error rates in simulation, and the speed of both tails commands."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from auditcp.sheets import read_sheet
from auditcp.tails import recommender
from auditcp.tails.diagnosis import VERDICTS, diagnose
from auditcp.tails.exact import Proxy
from auditcp.tails.paper import SETTINGS

Draw = Callable[[np.random.Generator, int], np.ndarray]
Sample = Callable[[np.random.Generator, int], tuple[np.ndarray, np.ndarray]]


def uniform(rng: np.random.Generator, size: int) -> np.ndarray:
    return rng.random(size) * 12**0.5


def normal(rng: np.random.Generator, size: int) -> np.ndarray:
    return rng.standard_normal(size)


def exponential(rng: np.random.Generator, size: int) -> np.ndarray:
    return rng.standard_exponential(size)


def power_law(b: float) -> Draw:
    return lambda rng, size: rng.pareto(b - 1, size) * (b - 2) * ((b - 3) / (b - 1)) ** 0.5


def additive(goal: Draw, noise: Draw, correlation: float = 0.9) -> Sample:
    """Both draws have variance 1."""

    def sample(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
        goals = goal(rng, size)
        return goals + (correlation**-2 - 1) ** 0.5 * noise(rng, size), goals

    return sample


def recommenders(rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    return recommender.scores(recommender.draw_step_sizes(rng, size))


HARMLESS = {
    "normal goal, normal noise": additive(normal, normal),
    "the same, correlation 0.5": additive(normal, normal, 0.5),
    "uniform goal, normal noise": additive(uniform, normal),
    "uniform goal, exponential noise": additive(uniform, exponential),
    "normal goal, exponential noise": additive(normal, exponential),
    "goal 3.5, noise 5": additive(power_law(3.5), power_law(5)),
    "goal 3.5, noise 4": additive(power_law(3.5), power_law(4)),
    "goal 5, noise 6": additive(power_law(5), power_law(6)),
}
HARMFUL = {
    "uniform goal, noise 3.5": additive(uniform, power_law(3.5)),
    "recommender": recommenders,
    "uniform goal, noise 5": additive(uniform, power_law(5)),
    "normal goal, noise 3.5": additive(normal, power_law(3.5)),
    "goal 7, noise 3.5": additive(power_law(7), power_law(3.5)),
}


def verdicts(sample: Sample, rows: int, samples: int) -> Counter[str]:
    return Counter(
        diagnose(*sample(np.random.default_rng(seed), rows)).verdict for seed in range(samples)
    )


def cpu_seconds(work: Callable[[], object]) -> float:
    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    before = used()
    work()
    return used() - before


def command(*arguments: object) -> None:
    words = [sys.executable, "-m", "auditcp", "tails", *map(str, arguments)]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


def speed(folder: Path) -> None:
    def show(name: str, work: Callable[[], object]) -> None:
        print(f"{name:<52}{cpu_seconds(work):6.2f} s")

    def curve(*given: object) -> None:
        Proxy(*given).curve(np.geomspace(0.9, 1e-30, 200))

    for name, (goal, noise, ratio, *_) in SETTINGS.items():
        show(f"200 points, {name}", partial(curve, goal, noise, ratio))
        options = ["--goal", goal, "--discrepancy", noise, "--noise-ratio", ratio, "--json"]
        show("  as a command", partial(command, "exact", *options))
    rng = np.random.default_rng(0)
    show("100,000 recommenders", partial(recommenders, rng, 100_000))
    path = folder / "million.csv"
    columns = np.column_stack(HARMFUL["uniform goal, noise 3.5"](rng, 1_000_000))
    np.savetxt(path, columns, "%.9g", ",", header="m,g", comments="")
    show("a million rows, numpy.loadtxt", partial(np.loadtxt, path, delimiter=",", skiprows=1))
    show("a million rows, read_sheet", partial(read_sheet, path, ["m", "g"]))
    options = ["--measure", "m", "--goal", "g", "--plot", folder / "million.png"]
    show("a million rows, diagnosed and plotted", partial(command, "diagnose", path, *options))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--samples", type=int, default=400, help="0 times the commands instead")
    options = parser.parse_args()
    if not options.samples:
        with tempfile.TemporaryDirectory() as folder:
            return speed(Path(folder))
    print(f"{'Numbers are power-law exponents':<34}", *(f"{v:>12}" for v in VERDICTS))
    for name, sample in (HARMLESS | HARMFUL).items():
        counts = verdicts(sample, options.rows, options.samples)
        print(f"{name:<34}", *(f"{counts[v] / options.samples:12.1%}" for v in VERDICTS))


if __name__ == "__main__":
    main()
