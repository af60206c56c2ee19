"""Draws figures with matplotlib, as SVG for the page and as PDF."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import singledispatch
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine

from auditcp.report.content import (
    MAX_SERIES,
    Allocation,
    Curves,
    Dots,
    Figure,
    Heatmap,
    Scatter,
    Series,
)
from auditcp.report.writers.text import printable

# Okabe and Ito's palette, with grey for its faint yellow. Markers repeat what colours say.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")
MARKERS = "os^DvPX*"
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.markersize": 4,
    "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "auditcp",
}
WIDTH = 10.5
DPI = 150
SHADES = 49
"""Of a colour bar. From 50 on, matplotlib draws it through a bitmap of the whole figure."""
ROW_HEIGHT = 0.17
MAX_NAMED_ROWS = 120
MAX_MULTIPLE = 4

Looks = dict[str, int]
"""Each series name's colour and marker."""


class Drawn(NamedTuple):
    svg: bytes
    pdf: bytes


def draw_all(figures: Sequence[Figure]) -> dict[str, Drawn]:
    """By name. A series looks the same throughout, and equal content gives equal bytes."""
    with _drawing(figures) as looks:
        return {figure.name: _saved(_draw(figure, looks)) for figure in figures}


def draw_alone(figure: Figure, file_format: str) -> bytes:
    """With its title, as no page stands around it."""
    file = io.BytesIO()
    with _drawing([figure]) as looks:
        canvas = _draw(figure, looks)
        canvas.suptitle(_wrapped(figure.title, 130))
        canvas.savefig(file, format=file_format, dpi=DPI)
    return file.getvalue()


@contextmanager
def _drawing(figures: Sequence[Figure]) -> Iterator[Looks]:
    looks: Looks = {}
    for figure in figures:
        if isinstance(figure, Curves | Dots):
            for name in filter(None, _names(figure.panels.values())):
                looks.setdefault(name, len(looks) % MAX_SERIES)
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield looks


def _saved(canvas: Canvas) -> Drawn:
    svg, pdf = io.BytesIO(), io.BytesIO()
    # Laid out once, for both formats. With any engine set, saving draws the figure twice.
    FigureCanvasSVG(canvas)
    canvas.set_dpi(72)
    ConstrainedLayoutEngine().execute(canvas)
    canvas.set_layout_engine(None)
    canvas.savefig(svg, format="svg", dpi=DPI, metadata={"Date": None, "Creator": None})
    canvas.savefig(pdf, format="pdf", dpi=DPI, metadata={"CreationDate": None})
    return Drawn(svg.getvalue(), pdf.getvalue())


@singledispatch
def _draw(figure: Figure, looks: Looks) -> Canvas:
    raise TypeError(f"cannot draw a {type(figure).__name__}")


@_draw.register
def _curves(figure: Curves, looks: Looks) -> Canvas:
    count = len(figure.panels)
    across = min(count, 4 if count > 9 else 3)
    shared_legend = len(_names(figure.panels.values())) <= MAX_SERIES
    size = (5.2, 3.2) if count == 1 else (WIDTH / across, 2.4 if shared_legend else 3.4)
    canvas, grid = _grid(count, across, size)
    for axes, (title, panel) in zip(grid, figure.panels.items(), strict=True):
        for series, look in _styled(panel, looks):
            mean, low, high = series.band
            x = np.arange(len(mean)) if series.x is None else series.x
            every = max(1, len(x) // 5)
            axes.plot(x, mean, linewidth=1.4, markevery=every, **look)
            axes.fill_between(x, low, high, color=look["color"], alpha=0.16, linewidth=0)
        axes.set(title=_wrapped(title, 34), xlabel=figure.x_label)
        axes.grid()
        if figure.log:
            axes.loglog()
            for axis in (axes.xaxis, axes.yaxis):  # The default labels are mathtext.
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("")
        if not shared_legend:
            axes.legend(axes.lines, [_wrapped(s.name, 40) for s in panel], fontsize=7)
    if figure.share_y:
        _share_y(grid, across)
    for axes in grid[::across]:
        axes.set_ylabel(figure.y_label)
    if shared_legend:
        _legend(canvas, grid, figure.panels.values())
    return canvas


@_draw.register
def _scatter(figure: Scatter, looks: Looks) -> Canvas:
    across = min(len(figure.panels), 3)
    canvas, grid = _grid(len(figure.panels), across, (min(5.2, WIDTH / across), 3.4))
    for axes, (title, clouds) in zip(grid, figure.panels.items(), strict=True):
        for (name, (x, y)), colour, marker in zip(clouds.items(), COLOURS, MARKERS, strict=False):
            size, opacity = (7, 1) if len(x) == 1 else (2, 0.4)
            axes.plot(x, y, marker, color=colour, markersize=size, alpha=opacity, label=name)
        axes.set(title=_wrapped(title, 34), xlabel=figure.x_label, ylabel=figure.y_label)
        axes.grid()
    grid[0].legend()
    return canvas


@_draw.register
def _dots(figure: Dots, looks: Looks) -> Canvas:
    count, rows = len(figure.panels), np.arange(len(figure.rows))
    crowd = max(len(panel) for panel in figure.panels.values())
    height = 0.7 + len(rows) * max(0.2, 0.055 * crowd)
    canvas, grid = _grid(count, count, (WIDTH / count, height))
    for axes, (label, panel) in zip(grid, figure.panels.items(), strict=True):
        for row in rows[::2]:
            axes.axhspan(row - 0.5, row + 0.5, color="#f4f4f4", linewidth=0, zorder=0)
        for index, (series, look) in enumerate(_styled(panel, looks)):
            mean, low, high = series.band
            y = rows + (index - (len(panel) - 1) / 2) * 0.8 / len(panel)
            axes.plot(mean, y, linestyle="none", **look)
            axes.hlines(y, low, high, color=look["color"], linewidth=1.2)
        if figure.marks_zero:
            axes.axvline(0, color="#444444", linewidth=0.8)
        axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5), yticks=[])
        axes.locator_params(axis="x", nbins=4)
        axes.tick_params(labeltop=len(rows) > 30)
        axes.grid(axis="x")
    _name_rows(grid[0], figure.rows)
    _legend(canvas, grid, figure.panels.values())
    return canvas


@_draw.register
def _heatmap(figure: Heatmap, looks: Looks) -> Canvas:
    height = 1.8 + ROW_HEIGHT * min(len(figure.rows), MAX_NAMED_ROWS)
    canvas, (axes,) = _grid(1, 1, (WIDTH, height))
    shades = matplotlib.colormaps["viridis"].resampled(SHADES)
    image = axes.imshow(figure.values, aspect="auto", cmap=shades, interpolation="nearest")
    _name_rows(axes, figure.rows)
    named = range(0, len(figure.columns), math.ceil(len(figure.columns) / 50))
    axes.set_xticks(named, [_clipped(figure.columns[i], 24) for i in named], rotation=90)
    axes.xaxis.tick_top()
    canvas.colorbar(image, label=figure.value_label, shrink=min(1, 3 / height))
    return canvas


@_draw.register
def _allocation(figure: Allocation, looks: Looks) -> Canvas:
    count, rows = len(figure.panels), len(figure.sources)
    across = min(count, 4 if count <= 16 else 7)
    height = 0.8 + (0.13 if count <= 16 else 0.1) * min(rows, MAX_NAMED_ROWS)
    canvas, grid = _grid(count, across, (min(7, WIDTH / across), height))
    scale = LogNorm(1 / MAX_MULTIPLE, MAX_MULTIPLE)
    shades = matplotlib.colormaps["RdBu_r"].resampled(SHADES)
    for axes, (title, (steps, multiples)) in zip(grid, figure.panels.items(), strict=True):
        clipped = multiples.clip(1 / MAX_MULTIPLE, MAX_MULTIPLE)
        image = axes.pcolorfast(steps, np.arange(rows + 1) - 0.5, clipped, cmap=shades, norm=scale)
        axes.set(ylim=(rows - 0.5, -0.5), yticks=[], xticks=[steps[0], steps[-1]])
        axes.set_title(_wrapped(title, 130 // max(2, across) + 5), fontsize=8 if across < 5 else 7)
        axes.tick_params(labelsize=7)
    for axes in grid[::across]:
        _name_rows(axes, figure.sources)
    for axes in grid[-across:]:
        axes.set_xlabel("step", labelpad=-6)
    bar = canvas.colorbar(image, ax=grid[:across], location="top", aspect=50, shrink=0.6)
    bar.set_ticks(
        [1 / 4, 1 / 2, 1, 2, 4], labels=["¼ or less", "½", "even share", "2×", "4× or more"]
    )
    bar.minorticks_off()
    return canvas


def _grid(count: int, across: int, size: tuple[float, float]) -> tuple[Canvas, list[Axes]]:
    """`size` is one panel's, in inches."""
    down = math.ceil(count / across)
    canvas = Canvas(figsize=(size[0] * across, size[1] * down), layout="constrained")
    grid = list(canvas.subplots(down, across, squeeze=False).flat)
    for unused in grid[count:]:
        unused.remove()
    return canvas, grid[:count]


def _share_y(grid: list[Axes], across: int) -> None:
    """Matplotlib's own sharing takes time that grows with the square of the number of panels."""
    boxes = [axes.dataLim for axes in grid]
    points = [(0, y) for box in boxes for y in (box.y0, box.minposy, box.y1)]
    grid[0].update_datalim(points, updatex=False)
    grid[0].autoscale(axis="y")
    limits = grid[0].get_ylim()
    for index, axes in enumerate(grid):
        axes.set_ylim(limits)
        axes.tick_params(labelleft=index % across == 0)


def _styled(panel: list[Series], looks: Looks) -> list[tuple[Series, dict[str, Any]]]:
    chosen = [looks.get(series.name, 0) for series in panel]
    if len(set(chosen)) < len(chosen):
        chosen = [index % MAX_SERIES for index in range(len(panel))]
    return [
        (series, {"color": COLOURS[index], "marker": MARKERS[index]})
        for series, index in zip(panel, chosen, strict=True)
    ]


def _names(panels: Iterable[list[Series]]) -> list[str]:
    return list(dict.fromkeys(series.name for panel in panels for series in panel))


def _legend(canvas: Canvas, grid: list[Axes], panels: Iterable[list[Series]]) -> None:
    """Below the panels, which keep their size."""
    width, height = canvas.get_size_inches()
    lines = {
        _wrapped(series.name, int(width * 12)): line
        for axes, panel in zip(grid, panels, strict=True)
        for series, line in zip(panel, axes.lines, strict=False)
        if series.name
    }
    if lines:
        across = max(1, int(width / (0.7 + 0.07 * max(map(len, lines)))))
        text_lines = sum(1 + name.count("\n") for name in lines)
        canvas.set_size_inches(width, height + 0.1 + 0.19 * math.ceil(text_lines / across))
        canvas.legend(lines.values(), lines, loc="outside lower center", ncols=across)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    named = range(len(names) - 1, -1, -math.ceil(len(names) / MAX_NAMED_ROWS))
    axes.set_yticks(named, [_clipped(names[index], 70) for index in named])
    axes.tick_params(left=False)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(_clipped(text, 4 * width), width, break_on_hyphens=False)


def _clipped(text: str, width: int) -> str:
    text = printable(text)
    return text if len(text) <= width else f"{text[: width // 2]}…{text[1 - width // 2 :]}"
