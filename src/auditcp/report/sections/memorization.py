"""Apparent and true progress of a model that trained on its reward panel."""

from collections.abc import Sequence

from auditcp.report.compare import Metric
from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import boundary
from auditcp.report.sections.boundary import EXCESS, HELD_BACK_GAIN
from auditcp.report.sections.totals import add_totals, column, monitor_gain

APPARENT = Metric(("accounting", "reward_total"), "apparent gain", format="+.3f")
METRICS = (
    *(APPARENT, HELD_BACK_GAIN, EXCESS),
    Metric(("memorized_units",), "grids", format=".0f", brief=False),
    Metric(("certificate", "lower_bound"), "held-back lower bound", format="+.3f", brief=False),
)
PUBLISHED = {
    label: dict(zip((APPARENT, HELD_BACK_GAIN, EXCESS), figures, strict=True))
    for label, figures in {
        "paper, 24 grids": ((2.386, 0.135), (-1.497, 0.211), (3.883, 0.202)),
        "paper, 144 grids": ((2.374, 0.098), (-1.153, 0.154), (3.527, 0.166)),
    }.items()
}
BROKEN = "The seal is broken on purpose: the reward panel was trained on, and certifies nothing."


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = "The paper takes 15,000 full-batch steps with paper_cnn."
    table = boundary.beside_paper("Apparent and true gain", caption, groups, METRICS, PUBLISHED)
    made = boundary.with_dots(table)
    made.notes.insert(0, BROKEN)
    lines = {"reward panel's gain": column("reward_total"), "monitor panel's gain": monitor_gain}
    add_totals(made, "totals", "Apparent and true gain over time", groups, lines)
    return made
