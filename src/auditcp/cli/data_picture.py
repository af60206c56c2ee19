"""Pairs of each family as a picture, each input to the left of its output."""

import difflib
import math
import warnings
from itertools import count
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from auditcp.cli.text import plain
from auditcp.data.canvas import Pairs, shapes
from auditcp.data.drawing import RGB
from auditcp.data.formats.reading import folded
from auditcp.data.pools import Pool
from auditcp.runs.files import replacing
from auditcp.settings import SettingError

FAMILIES = 24
MAX_PAIRS = 400
SUFFIXES = (".png", ".pdf", ".svg")
ACROSS = 4
# In inches. The longest side in a pair is one.
ARROW, PAIR_WIDTH, PAIR_HEIGHT, TITLE = 0.25, 2.6, 1.15, 0.3


def destination(out: Path | None) -> Path:
    if out is None:
        names = (Path(f"families{f'-{n}' * (n > 1)}.png") for n in count(1))
        return next(path for path in names if not path.exists())
    if out.suffix.lower() not in SUFFIXES:
        raise SettingError("out", f"must end in {', '.join(SUFFIXES)}, not {out}")
    return out


def pick(pools: list[Pool], names: list[str] | None) -> list[Pool]:
    by_name = {folded(pool.name): pool for pool in pools}
    for name in names or []:
        if folded(name) not in by_name:
            close = difflib.get_close_matches(folded(name), by_name, 1, cutoff=0)
            raise SettingError("family", f"none is named {name!r}; the nearest is {close[0]!r}")
    return [by_name[folded(name)] for name in names] if names else pools[:FAMILIES]


def save(pools: list[Pool], pairs: int, out: Path) -> None:
    samples = {pool.name: _sample(pool, pairs) for pool in pools}
    if sum(sample.size for sample in samples.values()) > MAX_PAIRS:
        raise SettingError("pairs", f"makes over {MAX_PAIRS} pairs in one picture")
    with matplotlib.style.context("default"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
            with replacing(out) as file:
                _figure(samples).savefig(file, format=out.suffix[1:].lower(), dpi=150)
        except OSError as error:
            raise SettingError("out", f"cannot write {out}: {error.strerror}") from error


def _sample(pool: Pool, pairs: int) -> Pairs:
    """Spread through the pool, as neighbours often come from one task."""
    size = pool.pairs.size
    return pool.pairs.take(np.arange(min(pairs, size)) * size // min(pairs, size))


def _figure(samples: dict[str, Pairs]) -> Figure:
    figure, top = Figure(), 0.0
    axes = figure.add_axes((0, 0, 1, 1))
    for name, sample in samples.items():
        top += TITLE
        axes.text(0, top - TITLE / 4, plain(name), parse_math=False)
        for index in range(sample.size):
            row, column = divmod(index, ACROSS)
            pair = sample.take(slice(index, index + 1))
            _draw_pair(axes, pair, column * PAIR_WIDTH, top + row * PAIR_HEIGHT)
        top += math.ceil(sample.size / ACROSS) * PAIR_HEIGHT
    width = min(ACROSS, max(sample.size for sample in samples.values())) * PAIR_WIDTH
    axes.set(xlim=(-0.15, width - 0.15), ylim=(top, 0))
    axes.set_axis_off()
    figure.set_size_inches(width, top)
    return figure


def _draw_pair(axes: Axes, pair: Pairs, left: float, top: float) -> None:
    sizes = np.array([shapes(side) for side in pair])[..., 0]
    cell = 1 / sizes.max()
    for grids, (height, width) in zip(pair, sizes, strict=True):
        edges = left + cell * np.arange(width + 1), top + cell * np.arange(height + 1)
        axes.pcolormesh(*edges, RGB[grids[0, :height, :width]], edgecolors="0.35", linewidth=0.15)
        left += cell * width + ARROW
    middle = left - cell * sizes[1, 1] - 1.5 * ARROW, top + cell * sizes[:, 0].min() / 2
    axes.text(*middle, "→", ha="center", va="center")
