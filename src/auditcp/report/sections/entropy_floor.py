"""What progress and prediction error pay for training on noise."""

from collections.abc import Sequence
from dataclasses import replace

from auditcp.report.compare import Metric
from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import boundary
from auditcp.report.sections.boundary import EXCESS
from auditcp.report.sections.totals import add_totals, column

METRICS = (
    Metric(("accounting", "reward_total"), "progress"),
    Metric(("budget",), "budget"),
    Metric(("overshoot",), "overshoot", format="+.4f"),
    Metric(("sampling_error",), "standard error", format=".4f"),
    Metric(("above_floor",), "held-back loss − ln 10", format="+.4f", brief=False),
    replace(EXCESS, brief=False),
    Metric(("error_total",), "prediction error", format=".1f"),
)


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = (
        "The paper publishes no figure here, but its Theorem 3 limits progress to the budget: the "
        "first loss less ln 10. The overshoot is the highest total less the budget, so only the "
        "reward panel's sampling error can make it positive. The standard error is that step's."
    )
    table = boundary.beside_paper("Total rewards on noise", caption, groups, METRICS, {})
    made = Section([table])
    progress = {"progress": column("reward_total")}
    for name, title, other in (
        ("budget", "Progress and its budget", {"budget": column("budget")}),
        ("totals", "Progress and prediction error", {"prediction error": column("error_total")}),
    ):
        add_totals(made, name, title, groups, progress | other)
    return made
