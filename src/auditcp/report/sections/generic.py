"""For an experiment with no section of its own: every number in its results."""

from collections.abc import Sequence

from auditcp.report import stats
from auditcp.report.compare import GROUP, SEEDS
from auditcp.report.content import Cell, Column, Section, Table
from auditcp.report.groups import Group


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    keys = dict.fromkeys(key for g in groups for run in g.finished.values() for key in run.numbers)
    rows: list[list[Cell]] = [
        [".".join(key), group.label, found.n, found]
        for key in keys
        for group in groups
        if (found := stats.estimate(group.values(key)))
    ]
    columns = [Column("quantity", "quantity"), GROUP, SEEDS, Column("value", "value", ".4g")]
    table = Table("results", "Results", "Mean ± sd over n seeds.", columns, rows)
    return Section([table])
