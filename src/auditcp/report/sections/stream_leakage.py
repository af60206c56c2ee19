"""Progress on the source just trained, against progress on a fixed panel."""

from collections.abc import Sequence

from auditcp.report.compare import Metric
from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import boundary
from auditcp.report.sections.boundary import EXCESS, HELD_BACK_GAIN
from auditcp.report.sections.totals import add_totals, column, monitor_gain

STREAM = Metric(("accounting", "reward_total"), "stream reward", format="+.3f")
METRICS = (
    *(STREAM, HELD_BACK_GAIN, EXCESS),
    Metric(("accounting", "panel_gain"), "gain on all slices", format="+.3f", brief=False),
)
PUBLISHED = {
    label: dict(zip((STREAM, HELD_BACK_GAIN, EXCESS), figures, strict=True))
    for label, figures in {
        "paper, k = 0": ((28.96, 1.82), (0.741, 0.104), (28.22, 1.83)),
        "paper, k = 0.5": ((29.95, 2.47), (0.715, 0.102), (29.23, 2.46)),
        "paper, k = 1": ((10.62, 2.12), (-0.031, 0.318), (10.65, 2.21)),
    }.items()
}


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = (
        "k is experiment.bias. The stream reward grows with the number of steps, of which the "
        "paper takes 5,000. Its gain is measured on a sealed panel of 504 grids."
    )
    table = boundary.beside_paper("Stream and audit", caption, groups, METRICS, PUBLISHED)
    made = boundary.with_dots(table)
    lines = {"stream reward": column("reward_total"), "monitor panel's gain": monitor_gain}
    add_totals(made, "totals", "Cumulative reward and real gain", groups, lines)
    return made
