"""The best of a sweep's runs, with a certificate that has paid for the pick."""

from collections.abc import Sequence
from contextlib import suppress

from auditcp.audit.certificate import Certificate
from auditcp.report.compare import GROUP
from auditcp.report.content import Cell, Column, Table
from auditcp.report.groups import Group
from auditcp.report.reading import DAMAGE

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
    certified = []
    for group in groups:
        for run in group.finished.values():
            with suppress(*DAMAGE):
                alone = Certificate(**run.result["certificate"])
                certified.append((float(alone.lower_bound), group.label, run.seed, alone))
    if candidates == 1 or not certified:
        return []
    bound, label, seed, alone = max(certified, key=lambda found: found[0])
    picked = alone.among(candidates).lower_bound
    row: list[Cell] = [label, seed, candidates, alone.gain, bound, picked]
    return [Table("best", "Best run", CAPTION, COLUMNS, [row])]
