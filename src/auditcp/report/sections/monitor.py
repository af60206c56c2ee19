"""Training runs over time: learning curves and allocation, from their monitor tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from auditcp.report import stats
from auditcp.report.compare import GROUP, SEEDS, facets
from auditcp.report.content import Allocation, Cell, Column, Curves, Figure, Heatmap, Series, Table
from auditcp.report.groups import Group
from auditcp.report.histories import Row, read_histories
from auditcp.report.stats import Floats

CURVES = {
    "loss": ("Learning curves: loss", "monitor loss (nats)"),
    "active_accuracy": ("Learning curves: active accuracy", "monitor active accuracy"),
    "reward_total": ("Cumulative reward", "reward so far (nats)"),
    "noise_share": ("Steps spent on noise", "noise's share of the steps so far"),
}
NOISE_PREFIX = "noise/"
NOISE_ROW = "noise/*"
MAX_PANELS = 70
MIN_DRAWS = 8
"""Of an average source in a stretch. With fewer, the picture is of chance alone."""


@dataclass(frozen=True)
class History:
    sources: tuple[str, ...]
    curves: Floats
    """[points, CURVES]"""
    draws: Floats
    """[points, sources], cumulative."""


class Monitor:
    def __init__(self, groups: Sequence[Group]) -> None:
        self.notes: list[str] = []
        self.steps: dict[Group, Floats] = {}
        self.histories: dict[Group, list[History]] = {}
        for group in groups:
            steps, runs, notes = read_histories(group, _history)
            self.notes += notes
            if runs:
                self.steps[group], self.histories[group] = steps, runs

    def blocks(self, paid: Sequence[Group]) -> list[Table | Figure]:
        """Only the `paid` groups' rewards are in nats, and so can share an axis."""
        if not self.histories:
            return []
        bands = {
            (group, name): stats.band(np.stack([run.curves[:, index] for run in runs]))
            for group, runs in self.histories.items()
            for index, name in enumerate(CURVES)
        }
        figures = (
            self._curves(name, bands, paid if name == "reward_total" else list(self.histories))
            for name in CURVES
        )
        return [*(figure for figure in figures if figure.panels), self._allocation(), self._ends()]

    def _curves(
        self, name: str, bands: dict[tuple[Group, str], Floats], shown: Sequence[Group]
    ) -> Curves:
        panels: dict[str, list[Series]] = {}
        for panel, members in facets(list(self.histories)).items():
            for label, group in members.items():
                if group in shown:
                    series = Series(label, bands[group, name], self.steps[group])
                    panels.setdefault(panel, []).append(series)
        title, y_label = CURVES[name]
        caption = "Means over seeds, with pointwise 95% intervals."
        return Curves(f"curve-{name}", title, caption, "step", y_label, panels)

    def _allocation(self) -> Allocation | Heatmap:
        names = {name for runs in self.histories.values() for name in runs[0].sources}
        rows = sorted({_row(name) for name in names}, key=lambda row: (row == NOISE_ROW, row))
        places = {row: index for index, row in enumerate(rows)}
        panels = {}
        for group, runs in self.histories.items():
            own = np.array([places[_row(name)] for name in runs[0].sources])
            steps = self.steps[group]
            affordable = int(len(runs) * steps[-1] / len(own) / MIN_DRAWS)
            stretches = min(max(1, affordable), len(steps) - 1)
            ends = np.linspace(0, len(steps) - 1, stretches + 1).round().astype(int)
            draws = np.stack([run.draws[ends] for run in runs])
            multiples = stats.interval_shares(draws) * len(own)
            sums = np.array([np.bincount(own, stretch, len(rows)) for stretch in multiples])
            counts = np.bincount(own, minlength=len(rows))
            panels[group.label] = steps[ends], (sums / np.where(counts, counts, np.nan)).T
        if len(panels) > MAX_PANELS:
            return _overall(rows, panels)
        caption = (
            "Each source's share of the steps in each stretch of training, averaged over seeds. "
            f"{NOISE_ROW} is the average noise source."
        )
        return Allocation("allocation", "Allocation over time", caption, rows, panels)

    def _ends(self) -> Table:
        rows: list[list[Cell]] = []
        for group, runs in self.histories.items():
            last = np.stack([run.curves[-1, :2] for run in runs])
            rows.append([group.label, len(runs), *map(stats.estimate, last.T)])
        columns = [GROUP, SEEDS, Column("loss", "loss"), Column("active_accuracy", "active acc.")]
        caption = "Rank settings by these, so that the held-back panel steers nothing."
        return Table("monitor", "Monitor panel at the last step", caption, columns, rows, "folded")


def _overall(sources: list[str], panels: dict[str, tuple[Floats, Floats]]) -> Heatmap:
    """A row for each group, where a panel for each would be too many to read."""
    means = [np.average(multiples, 1, np.diff(steps)) for steps, multiples in panels.values()]
    caption = f"Over the whole run, averaged over seeds. {NOISE_ROW} is the average noise source."
    unit = "multiple of an even share"
    return Heatmap("allocation", "Allocation", caption, [*panels], sources, np.array(means), unit)


def _row(source: str) -> str:
    return NOISE_ROW if source.startswith(NOISE_PREFIX) else source


def _history(rows: list[Row]) -> History:
    sources = tuple(rows[0]["allocation"])
    curves = np.array([[row[name] for name in CURVES] for row in rows], dtype=np.float64)
    draws = np.array([[row["allocation"][s] for s in sources] for row in rows], np.float64)
    curves[0, list(CURVES).index("noise_share")] = np.nan  # A share of no steps.
    return History(sources, curves, draws)
