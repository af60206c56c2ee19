"""Signed and clipped progress over cycles of learning and forgetting."""

from collections.abc import Sequence
from dataclasses import replace

from auditcp.report.compare import Metric
from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import boundary
from auditcp.report.sections.boundary import HELD_BACK_GAIN
from auditcp.report.sections.totals import add_totals, column

SIGNED = Metric(("signed", "total"), "signed", format="+.3f")
CLIPPED = Metric(("clipped", "total"), "clipped", format="+.3f")
GAP = Metric(("gap",), "gap", format="+.3f")
METRICS = (
    *(SIGNED, CLIPPED, GAP),
    replace(HELD_BACK_GAIN, brief=False),
    Metric(("signed", "excess"), "signed Γ", format="+.3f", brief=False),
    Metric(("clipped", "excess"), "clipped Γ", format="+.3f", brief=False),
)
PUBLISHED = {"paper": {SIGNED: (-0.072, 0.095), CLIPPED: (1.417, 0.200), GAP: (1.490, 0.163)}}


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = (
        "Total rewards on one trajectory. The gap is the regressions that clipping never charged, "
        "and Γ is a total less the held-back gain. The paper takes 64 steps with paper_cnn."
    )
    table = boundary.beside_paper("Signed and clipped", caption, groups, METRICS, PUBLISHED)
    made = boundary.with_dots(table)
    lines = {"clipped": column("reward_total"), "signed": column("signed_total")}
    add_totals(made, "totals", "Cumulative reward", groups, lines)
    return made
