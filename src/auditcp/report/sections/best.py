"""The best of a sweep's runs, with a certificate that has paid for the pick."""

from collections.abc import Sequence

from auditcp.audit.certificate import Certificate
from auditcp.report.compare import GROUP
from auditcp.report.content import Cell, Column, Table
from auditcp.report.groups import Group

COLUMNS = [
    GROUP,
    Column("seed", "seed"),
    Column("candidates", "of runs"),
    Column("gain", "gain"),
    Column("alone", "bound alone"),
    Column("lower_bound", "bound as picked"),
]
CAPTION = (
    "The run with the highest bound. Its δ is shared among this experiment's finished runs. "
    "Runs that you tried elsewhere are not paid for."
)


def best_run(groups: Sequence[Group]) -> list[Table]:
    candidates = sum(len(group.finished) for group in groups)
    if candidates == 1:
        return []
    group, run = max(
        ((group, run) for group in groups for run in group.finished.values()),
        key=lambda both: both[1].numbers["certificate", "lower_bound"],
    )
    alone = Certificate(**run.result["certificate"])
    picked = alone.among(candidates).lower_bound
    row: list[Cell] = [group.label, run.seed, candidates, alone.gain, alone.lower_bound, picked]
    return [Table("best", "Best run", CAPTION, COLUMNS, [row])]
