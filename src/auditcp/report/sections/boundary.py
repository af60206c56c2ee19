"""Tables of our means beside the paper's, for the boundary experiments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from auditcp.report import compare
from auditcp.report.compare import Metric
from auditcp.report.content import Cell, Section, Table
from auditcp.report.groups import Group
from auditcp.report.stats import Estimate

Published = Mapping[Metric, tuple[float, float]]
"""Means and sds, from the authors' result files."""

PAPER_SEEDS = 20
HELD_BACK_GAIN = Metric(("certificate", "gain"), "held-back gain", format="+.3f")
EXCESS = Metric(("accounting", "excess"), "excess Γ", format="+.3f")


def as_published(mean: float, sd: float | None) -> Estimate:
    return Estimate(mean, sd, None, None, PAPER_SEEDS)


def beside_paper(
    title: str,
    caption: str,
    groups: Sequence[Group],
    metrics: Sequence[Metric],
    published: Mapping[str, Published],
) -> Table:
    """A row for each group, and then the paper's rows."""
    table = compare.mean_table(title, caption, groups, metrics)
    rows: list[list[Cell]] = [
        [label, PAPER_SEEDS, *(as_published(*found[m]) if m in found else None for m in metrics)]
        for label, found in published.items()
    ]
    return replace(table, rows=[*table.rows, *rows])


def with_dots(table: Table) -> Section:
    return Section([table, compare.dots(table.name, table)])
