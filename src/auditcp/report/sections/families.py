"""Training runs' held-back results for each family."""

from collections.abc import Sequence

import numpy as np

from auditcp.report import stats
from auditcp.report.compare import GROUP, SEEDS, as_band
from auditcp.report.content import MAX_SERIES, Cell, Column, Dots, Figure, Heatmap, Series, Table
from auditcp.report.groups import Group

FIGURES = {"loss": "loss", "active_accuracy": "active acc.", "exact_accuracy": "exact acc."}
DRAWN = ("loss", "active_accuracy")
MAX_DOTS = 400


def family_blocks(groups: Sequence[Group]) -> list[Table | Figure]:
    keys = (key for group in groups for run in group.finished.values() for key in run.numbers)
    families = sorted({key[1] for key in keys if key[0] == "families" and len(key) == 3})
    if not families:
        return []
    found = {
        (group, figure): [stats.estimate(group.values(("families", f, figure))) for f in families]
        for group in groups
        for figure in FIGURES
    }
    rows: list[list[Cell]] = [
        [family, group.label, loss.n, *(found[group, figure][index] for figure in FIGURES)]
        for index, family in enumerate(families)
        for group in groups
        if (loss := found[group, "loss"][index])
    ]
    columns = [Column("family", "family"), GROUP, SEEDS]
    columns += [Column(*item) for item in FIGURES.items()]
    caption = "Mean ± sd over the n seeds whose held-back panel drew the family."
    table = Table("families", "Results per family", caption, columns, rows, shown="folded")
    if len(groups) <= MAX_SERIES and len(groups) * len(families) <= MAX_DOTS:
        panels = {
            FIGURES[figure]: [Series(g.label, as_band(found[g, figure])) for g in groups]
            for figure in DRAWN
        }
        caption = "On the held-back panel: means and 95% intervals."
        return [Dots("families", table.title, caption, families, panels), table]
    losses = np.array([as_band(found[group, "loss"])[0] for group in groups])
    labels = [group.label for group in groups]
    caption = "Mean loss on the held-back panel."
    return [Heatmap("families", table.title, caption, labels, families, losses, "loss"), table]
