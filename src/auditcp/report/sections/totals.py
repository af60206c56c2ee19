"""Running totals over the steps, for the boundary experiments."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from auditcp.report import stats
from auditcp.report.content import Curves, Section, Series
from auditcp.report.groups import Group
from auditcp.report.histories import Row, read_histories

Line = Callable[[Row, Row], float]
"""From a monitor row, and the first one, to a point of a curve."""


def column(name: str) -> Line:
    return lambda row, first: row[name]


def monitor_gain(row: Row, first: Row) -> float:
    return first["loss"] - row["loss"]


def add_totals(
    section: Section, name: str, title: str, groups: Sequence[Group], lines: Mapping[str, Line]
) -> None:
    """In one panel for each group."""

    def curves(rows: list[Row]) -> stats.Floats:
        return np.array([[line(row, rows[0]) for row in rows] for line in lines.values()], float)

    panels = {}
    for group in groups:
        steps, runs, notes = read_histories(group, curves)
        section.notes += [note for note in notes if note not in section.notes]
        if runs:
            panels[group.label if len(groups) > 1 else ""] = [
                Series(label, stats.band(by_seed), steps)
                for label, by_seed in zip(lines, np.stack(runs, axis=1), strict=True)
            ]
    if panels:
        caption = "Means over seeds, with pointwise 95% intervals."
        section.blocks.append(Curves(name, title, caption, "step", "nats so far", panels))
