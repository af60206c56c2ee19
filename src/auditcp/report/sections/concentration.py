"""How a panel's largest error over a finite class of models falls with its size."""

from collections.abc import Sequence

import numpy as np

from auditcp.report import stats
from auditcp.report.compare import Metric
from auditcp.report.content import Curves, Section, Series
from auditcp.report.groups import Group
from auditcp.report.sections import boundary

SLOPE = Metric(("slope",), "slope, i.i.d.")
PAPER_SLOPE = Metric(("as_published", "slope"), "slope, paper's draws")
PUBLISHED_SLOPE = (-0.527, 0.047)
PUBLISHED_DEVIATIONS = {16: (0.1617, 0.0227), 64: (0.0839, 0.0086), 256: (0.0375, 0.0043)}
CURVES = {
    "i.i.d. panels": ("deviation",),
    "paper's draws": ("as_published", "deviation"),
    "Corollary 1": ("bound",),
}


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = (
        "Theory gives a log-log slope of −0.5 for i.i.d. panels. The paper's draws are without "
        "replacement from 1,008 grids, and pool their cells; ours need a population that large. "
        "Δ is the median, over panels, of the largest deviation among the models."
    )
    sizes = sorted({*PUBLISHED_DEVIATIONS, *(size for group in groups for size in _sizes(group))})
    deviations = {n: Metric(("deviation", str(n)), f"Δ at {n:,}", brief=False) for n in sizes}
    published = {deviations[size]: figure for size, figure in PUBLISHED_DEVIATIONS.items()}
    table = boundary.beside_paper(
        "Uniform deviation",
        caption,
        groups,
        [SLOPE, PAPER_SLOPE, *deviations.values()],
        {"paper": {PAPER_SLOPE: PUBLISHED_SLOPE, **published}},
    )
    panels = {group.label if len(groups) > 1 else "": _series(group) for group in groups}
    caption = "Means over seeds, with 95% intervals for ours."
    figure = Curves("deviation", table.title, caption, "panel size", "Δ (nats)", panels, log=True)
    return Section([table, figure])


def _sizes(group: Group) -> list[int]:
    return sorted(group.spec.config["experiment"]["sizes"])


def _series(group: Group) -> list[Series]:
    sizes = _sizes(group)
    found = []
    for name, key in CURVES.items():
        values = np.column_stack([group.values((*key, str(size))) for size in sizes])
        if not np.isnan(values).all():
            found.append(Series(name, stats.band(values), np.array(sizes, dtype=np.float64)))
    means = np.array([[mean for mean, _ in PUBLISHED_DEVIATIONS.values()]])
    return [*found, Series("paper", stats.band(means), np.array([*PUBLISHED_DEVIATIONS], float))]
