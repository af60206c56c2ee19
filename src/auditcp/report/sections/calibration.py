"""Loss, calibration error and accuracy at several temperatures."""

from collections.abc import Sequence
from dataclasses import replace

from auditcp.report import compare
from auditcp.report.compare import Metric
from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import boundary

CONDITIONS = ("unscaled", "fitted", "halved", "doubled")
METRICS = (
    TEMPERATURE := Metric(("temperature",), "temperature", format=".2f"),
    LOSS := Metric(("loss",), "loss"),
    ECE := Metric(("ece",), "ECE", format=".4f"),
    ACCURACY := Metric(("accuracy",), "accuracy", format=".4f"),
    Metric(("audit_loss",), "audit loss", brief=False),
)
PUBLISHED = {
    f"paper, {condition}": dict(zip((TEMPERATURE, LOSS, ECE, ACCURACY), figures, strict=True))
    for condition, figures in {
        "unscaled": ((1.0, 0.0), (0.2754, 0.0063), (0.0117, 0.0022), (0.9048, 0.0018)),
        "fitted": ((0.986, 0.072), (0.2752, 0.0060), (0.0116, 0.0015), (0.9048, 0.0018)),
    }.items()
}


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = (
        "On the held-back panel. All figures count padding, as the paper's do, but for the audit "
        "loss, which counts content cells. ECE has 15 bins."
    )
    paper = boundary.beside_paper("Temperature scaling", caption, [], METRICS, PUBLISHED)
    rows = []
    for group in groups:
        for condition in CONDITIONS:
            metrics = [replace(metric, key=(condition, *metric.key)) for metric in METRICS]
            label = f"{group.label}, {condition}" if len(groups) > 1 else condition
            rows.append([label, *compare.mean_row(group, metrics)[1:]])
    table = replace(paper, rows=[*rows, *paper.rows])
    return boundary.with_dots(table)
