"""The paper's Table 2 beside ours, and then all that a training report holds."""

from collections.abc import Sequence
from dataclasses import replace

from auditcp.report import compare, stats
from auditcp.report.compare import GROUP
from auditcp.report.content import Cell, Column, Dots, Section, Series, Table
from auditcp.report.groups import Group
from auditcp.report.sections import boundary, train

METRICS = (train.ACTIVE, replace(train.PAPER_LOSS, title="pooled loss"), train.NOISE_SHARE)
PUBLISHED = {
    ("none", "oracle"): ((0.391, 0.011), (1.728, 0.028), (0.0, 0.0)),
    ("audit_cp", "exp3"): ((0.387, 0.014), (1.748, 0.030), (0.219, 0.020)),
    ("none", "uniform"): ((0.376, 0.011), (1.773, 0.030), (0.250, None)),
    ("rnd", "exp3"): ((0.371, 0.009), (1.751, 0.028), (0.251, 0.027)),
    ("none", "round_robin"): ((0.371, 0.014), (1.778, 0.028), (0.250, None)),
    ("icm", "exp3"): ((0.347, 0.021), (1.808, 0.063), (0.179, 0.055)),
    ("prediction_error", "exp3"): ((0.338, 0.058), (1.845, 0.122), (0.504, 0.048)),
}
"""Mean and sd of each metric over 20 seeds, from the authors' result files."""


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    ours = [[stats.estimate(group.values(m.key)) for m in METRICS] for group in groups]
    theirs = [_published(group) for group in groups]
    columns = [GROUP]
    for metric in METRICS:
        name = metric.column.name
        columns += [Column(name, metric.title), Column(f"paper.{name}", f"paper's {metric.title}")]
    rows: list[list[Cell]] = [
        [group.label, *(cell for pair in zip(our, their, strict=True) for cell in pair)]
        for group, our, their in zip(groups, ours, theirs, strict=True)
    ]
    caption = (
        "Mean ± sd over seeds. The paper trains paper_cnn for 5,000 steps of 128 pairs on its own "
        "24 families; ours compare with it only on those, and beside the baselines below."
    )
    panels = {
        metric.title: [
            Series(name, compare.as_band([row[index] for row in side]))
            for name, side in (("ours", ours), ("paper", theirs))
        ]
        for index, metric in enumerate(METRICS)
    }
    title, labels = "Ours beside the paper's", [group.label for group in groups]
    made = train.section(groups, against)
    made.blocks[:0] = [
        Table("published", title, caption, columns, rows),
        Dots("published", title, "Means, and 95% intervals for ours.", labels, panels),
    ]
    return made


def _published(group: Group) -> list[Cell]:
    figures = PUBLISHED.get((group.settings["reward"], group.settings["scheduler"]))
    if figures is None:
        return [None] * len(METRICS)
    return [boundary.as_published(mean, sd) for mean, sd in figures]
