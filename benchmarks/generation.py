"""Measure the built-in families: `python -m benchmarks.generation [speed|repeats|picture]`."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import CELLS, Grids, Pairs, shapes
from auditcp.data.drawing import draw
from auditcp.data.families import FAMILIES
from auditcp.data.noise import uniform_noise

Source = Callable[[np.random.Generator, int], Pairs]

BATCH = 128
ROUNDS = 100
HELD_BACK = 10_000
TRAINING = 640_000
CHUNK = 1_000


def speed() -> None:
    """Time calls of one batch, taking the sources in turn as training does."""
    rng = np.random.default_rng(0)
    sources = {**FAMILIES, "uniform_noise": uniform_noise}
    seconds = dict.fromkeys(sources, 0.0)
    for _ in range(ROUNDS):
        for name, source in sources.items():
            start = time.perf_counter()
            source(rng, BATCH)
            seconds[name] += time.perf_counter() - start

    print(f"{'source':<18}{'pairs/s':>9}{'in cells':>10}{'out cells':>11}  reshaped  unchanged")
    summaries = {name: _summary(source(rng, HELD_BACK)) for name, source in sources.items()}
    seconds["even mix"] = float(np.mean([seconds[name] for name in FAMILIES]))
    summaries["even mix"] = np.mean([summaries[name] for name in FAMILIES], axis=0)
    for name, (cells_in, cells_out, reshaped, unchanged) in summaries.items():
        print(
            f"{name:<18}{ROUNDS * BATCH / seconds[name]:>9,.0f}{cells_in:>10.0f}{cells_out:>11.0f}"
            f"{reshaped:>10.1%}{unchanged:>11.1%}"
        )


def _summary(pairs: Pairs) -> NDArray[np.float64]:
    before, after = np.array(shapes(pairs.inputs)), np.array(shapes(pairs.outputs))
    reshaped = (before != after).any(axis=0)
    unchanged = (pairs.inputs == pairs.outputs).all(axis=(1, 2))
    return np.mean([before.prod(axis=0), after.prod(axis=0), reshaped, unchanged], axis=1)


def repeats() -> None:
    """Count held-back inputs that occur in a long run spent wholly on their own family."""
    print(f"share of {HELD_BACK:,} held-back inputs found among {TRAINING:,} training inputs")
    shares = []
    for seed, (name, family) in enumerate(FAMILIES.items()):
        shares.append(repeat_share(family, seed, HELD_BACK, TRAINING))
        print(f"{name:<18}{shares[-1]:>7.2%}", flush=True)
    print(f"{'mean':<18}{np.mean(shares):>7.3%}")


def repeat_share(source: Source, seed: int, held_back: int, training: int) -> float:
    """The share of held-back inputs that also occur in an independent training stream."""
    panel_rng, training_rng = np.random.default_rng(seed).spawn(2)
    panel = _keys(source(panel_rng, held_back).inputs)
    unseen = set(panel)
    for start in range(0, training, CHUNK):
        unseen.difference_update(_keys(source(training_rng, min(CHUNK, training - start)).inputs))
    return sum(key not in unseen for key in panel) / held_back


def _keys(grids: Grids) -> list[bytes]:
    return list(grids.reshape(-1, CELLS).view(f"V{CELLS}").ravel().tolist())


def picture() -> None:
    """Draw one pair of every family into docs/families.png."""
    from matplotlib.figure import Figure

    rng = np.random.default_rng(0)
    figure = Figure(figsize=(12, 10), layout="constrained")
    for axes, (name, family) in zip(figure.subplots(6, 4).flat, FAMILIES.items(), strict=True):
        pairs = family(rng, BATCH)
        # The pair nearest 20 cells across is large enough to read and small enough to follow.
        extent = np.max([*shapes(pairs.inputs), *shapes(pairs.outputs)], axis=0)
        axes.imshow(draw(pairs.take(np.abs(extent - 20).argsort()[:1])), interpolation="nearest")
        axes.set_title(name, loc="left")
        axes.set_axis_off()
    figure.savefig(Path(__file__).parents[1] / "docs" / "families.png", dpi=90)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (speed, repeats, picture)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", choices=jobs, default="speed")
    jobs[parser.parse_args().job]()
