"""The tables and figures over groups that any experiment's section can use."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from auditcp.report import stats
from auditcp.report.content import MAX_SERIES, Cell, Column, Dots, Series, Table
from auditcp.report.groups import Group
from auditcp.report.labels import varying, words
from auditcp.runs.trees import Key

GROUP = Column("group", "group")
SEEDS = Column("seeds", "n")
PAIRED = "paired"


@dataclass(frozen=True)
class Metric:
    """A number in each result, and its column."""

    key: Key
    title: str
    lower_wins: bool = True
    format: str = ".3f"
    brief: bool = True

    @property
    def column(self) -> Column:
        return Column(".".join(self.key), self.title, self.format, self.brief)

    @property
    def difference_column(self) -> Column:
        return Column(".".join(self.key), f"Δ {self.title}", "+.4f", self.brief)


def mean_columns(metrics: Sequence[Metric]) -> list[Column]:
    return [GROUP, SEEDS, *(metric.column for metric in metrics)]


def mean_row(group: Group, metrics: Sequence[Metric]) -> list[Cell]:
    means = (stats.estimate(group.values(metric.key)) for metric in metrics)
    return [group.label, len(group.finished), *means]


def mean_table(
    title: str, caption: str, groups: Sequence[Group], metrics: Sequence[Metric]
) -> Table:
    """An experiment's `results`: a row for each group."""
    rows = [mean_row(group, metrics) for group in groups]
    return Table(
        "results", title, f"Mean ± sd over n seeds. {caption}", mean_columns(metrics), rows
    )


def references(
    groups: Sequence[Group], preferred: Sequence[Group], pairable: Callable[[Group, Group], bool]
) -> dict[Group, Group]:
    """For each group outside `preferred`, the pairable one in it with the nearest settings.

    So in a sweep over policies and learning rates, each meets `uniform` at its own rate.
    """
    found = {}
    for group in groups:
        if group not in preferred:
            apart = {o: len(group.distinction.items() ^ o.distinction.items()) for o in preferred}
            options = (o for o in sorted(apart, key=apart.__getitem__) if pairable(group, o))
            if nearest := next(options, None):
                found[group] = nearest
    return found


def paired_table(pairs: Mapping[Group, Group], metrics: Sequence[Metric]) -> Table:
    """Each group less its reference, over the seeds that both have finished."""
    rows = []
    for group, other in pairs.items():
        seeds = group.shared_seeds(other)
        differences = (
            stats.paired(group.values(m.key, seeds), other.values(m.key, seeds), m.lower_wins)
            for m in metrics
        )
        rows.append([group.label, other.label, *differences])
    others = {other.label for other in pairs.values()}
    several = len(others) > 1
    return Table(
        PAIRED,
        "Paired differences" + ("" if several else f" from {others.pop()}"),
        "The group less its reference, seed by seed: the mean, its 95% interval, and on how many "
        "of their shared seeds the group did better.",
        [
            GROUP,
            Column("against", "against", brief=several),
            *(metric.difference_column for metric in metrics),
        ],
        rows,
    )


def dots(name: str, table: Table, marks_zero: bool = False) -> Dots:
    """A table's brief columns of estimates, as one panel each."""
    panels = {}
    for index, column in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        if column.brief and any(isinstance(cell, stats.Estimate) for cell in cells):
            panels[column.title] = [Series("", as_band(cells))]
    rows = [str(row[0]) for row in table.rows]
    return Dots(name, table.title, "Means and 95% intervals.", rows, panels, marks_zero)


def as_band(cells: Sequence[Cell]) -> stats.Floats:
    """[3, cells], as `Series.band`."""
    points = [
        (cell.mean, cell.low, cell.high) if isinstance(cell, stats.Estimate) else (None,) * 3
        for cell in cells
    ]
    return np.array(points, dtype=np.float64).T


def facets(groups: Sequence[Group]) -> dict[str, dict[str, Group]]:
    """Shares groups among panels, as {panel title: {series name: group}}.

    Where one panel cannot hold them all, colour follows one setting and the panel the others.
    """
    if len(groups) <= MAX_SERIES:
        return {"": {group.label: group for group in groups}}
    counts = Counter(key for key, _ in {item for g in groups for item in g.distinction.items()})
    keys = [key for key in varying(g.distinction for g in groups) if counts[key] <= MAX_SERIES]
    panels: dict[str, dict[str, Group]] = defaultdict(dict)
    if keys:
        coloured = "policy" if "policy" in keys else max(keys, key=counts.__getitem__)
        for group in groups:
            rest = dict(group.distinction)
            name = words({coloured: rest.pop(coloured)}) if coloured in rest else group.label
            panels[words(rest)][name] = group
    if not keys or len(panels) > len(groups) / 2:
        panels.clear()
        for index, group in enumerate(groups):
            panels[f"part {index // MAX_SERIES + 1}"][group.label] = group
    return dict(panels)
