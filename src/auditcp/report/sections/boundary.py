"""What the sections of the boundary experiments share: the paper's rows, and running totals."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from auditcp.report import compare, stats
from auditcp.report.compare import Metric
from auditcp.report.content import Cell, Curves, Section, Series, Table
from auditcp.report.groups import Group
from auditcp.report.inventory import no_curves
from auditcp.report.reading import DAMAGE, Run
from auditcp.report.stats import Estimate, Floats

Published = Mapping[Metric, tuple[float, float]]
"""Means and sds, from the authors' result files."""
Line = Callable[[dict[str, Any], dict[str, Any]], float]
"""From a monitor row, and the first one, to a point of a curve."""

PAPER_SEEDS = 20
HELD_BACK_GAIN = Metric(("certificate", "gain"), "held-back gain", format="+.3f")
EXCESS = Metric(("accounting", "excess"), "excess Γ", format="+.3f")


def column(name: str) -> Line:
    return lambda row, first: row[name]


def monitor_gain(row: dict[str, Any], first: dict[str, Any]) -> float:
    return first["loss"] - row["loss"]


def beside_paper(
    title: str,
    caption: str,
    groups: Sequence[Group],
    metrics: Sequence[Metric],
    published: Mapping[str, Published],
) -> Table:
    """A row for each group, and then the paper's rows."""
    rows = [compare.mean_row(group, metrics) for group in groups]
    for label, figures in published.items():
        cells: list[Cell] = [
            Estimate(*figures[metric], None, None, PAPER_SEEDS) if metric in figures else None
            for metric in metrics
        ]
        rows.append([label, PAPER_SEEDS, *cells])
    caption = f"Mean ± sd over n seeds. {caption}"
    return Table("results", title, caption, compare.mean_columns(metrics), rows)


def unpaired(against: Sequence[Group]) -> list[str]:
    if not against:
        return []
    return ["This experiment has no paired differences, so --against changes nothing."]


def with_dots(table: Table, against: Sequence[Group]) -> Section:
    return Section([table, compare.dots(table.name, table)], unpaired(against))


def add_totals(
    section: Section, name: str, title: str, groups: Sequence[Group], lines: Mapping[str, Line]
) -> None:
    """Curves over the steps, in one panel for each group."""
    panels = {}
    for group in groups:
        read = {seed: _points(run, lines) for seed, run in group.finished.items()}
        length = max(map(len, read.values()))
        whole = {seed: points for seed, points in read.items() if 0 < len(points) == length}
        if lost := read.keys() - whole:
            note = no_curves(group, lost)
            section.notes += [] if note in section.notes else [note]
        if whole:
            steps, *curves = np.stack(list(whole.values())).transpose(2, 0, 1)
            panels[group.label if len(groups) > 1 else ""] = [
                Series(label, stats.band(curve), steps[0])
                for label, curve in zip(lines, curves, strict=True)
            ]
    if panels:
        caption = "Means over seeds, with pointwise 95% intervals."
        section.blocks.append(Curves(name, title, caption, "step", "nats so far", panels))


def _points(run: Run, lines: Mapping[str, Line]) -> Floats:
    """[points, 1 + lines], with the step first. Empty unless the table reaches the last step."""
    try:
        rows = list(run.folder.rows("monitor"))
        if rows and rows[-1]["step"] == run.spec.config["steps"]:
            points = [
                [row["step"], *(line(row, rows[0]) for line in lines.values())] for row in rows
            ]
            return np.array(points, dtype=np.float64)
    except DAMAGE:
        pass
    return np.empty(0)
