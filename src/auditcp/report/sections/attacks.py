"""The attacks on a reused panel: each one's gap, beside the paper's and the threshold 2Δ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from auditcp.report import stats
from auditcp.report.compare import as_band
from auditcp.report.content import Cell, Column, Curves, Dots, Section, Series, Table
from auditcp.report.groups import Group
from auditcp.report.sections import boundary
from auditcp.report.stats import Estimate

PUBLISHED = {
    ("naive", 200, 500): (0.217, None, None),
    ("naive", 200, 2000): (0.893, None, None),
    ("naive", 200, 8000): (3.241, 0.070, 20),
    ("fresh_subsample", 200, 8000): (1.368, 0.070, 0),
    ("rounded", 200, 8000): (0.0, None, 0),
    ("ladder", 200, 8000): (0.0, None, 0),
    ("one_shot", 200, 8000): (0.0, None, 0),
    ("naive", 50, 8000): (4.18, None, 20),
    ("naive", 800, 8000): (0.906, None, 20),
    ("naive", 3200, 8000): (0.226, None, 0),
    ("naive", 12800, 8000): (0.056, None, 0),
}
"""Boosting on ten random labels, by release, panel size and queries: the gap's mean and sd, and
the wins in 20 seeds. From the authors' result files."""
PAPER_SETTINGS = {
    "fresh_subsample": ("fraction", 0.5),
    "rounded": ("resolution", 1 / 16),
    "ladder": ("threshold", None),
}
COLUMNS = (
    Column("attack", "attack"),
    Column("seeds", "seeds"),
    Column("gap", "gap", ".4f"),
    Column("paper.gap", "paper's"),
    Column("threshold", "2Δ", ".4f"),
    Column("wins", "wins"),
    Column("paper.wins", "paper's wins"),
    Column("reused_gain", "reused gain", "+.4f", brief=False),
    Column("fresh_gain", "fresh gain", "+.4f", brief=False),
)
BROKEN_SEAL = "These runs reuse a panel on purpose. Their gains certify nothing."


class Attack(NamedTuple):
    group: Group
    attacker: str
    release: str
    units: int
    budget: int

    def values(self, figure: str) -> stats.Floats:
        place = self.attacker, self.release, f"n{self.units}", f"q{self.budget}"
        return self.group.values(("attacks", *place, figure))

    def estimate(self, figure: str) -> Estimate | None:
        return stats.estimate(self.values(figure))

    def published(self) -> tuple[Estimate | None, int | None]:
        """The paper's gap and wins, if it ran this very attack."""
        settings = self.group.spec.config["experiment"]
        found = PUBLISHED.get((self.release, self.units, self.budget))
        key, value = PAPER_SETTINGS.get(self.release, ("", None))
        same = self.attacker == "boosting" and settings.get("classes") == 10
        if found is None or not same or settings["lineup"].get(key) != value:
            return None, None
        mean, sd, wins = found
        return boundary.as_published(mean, sd), wins

    def name(self, with_group: bool) -> str:
        name = f"{self.attacker}, {self.release}"
        return f"{self.group.label}: {name}" if with_group else name


def label_section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    remark = "The labels are random, so any gain is overfitting. The paper ran 20 seeds."
    return _section(groups, remark)


def grid_section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    paper = (
        "The paper tries 50 and 100 queries on 12,288 grids. Its largest gap in 12 seeds is "
        "0.0013, against 2Δ = 0.236."
    )
    return _section(groups, paper)


def _section(groups: Sequence[Group], remark: str) -> Section:
    attacks = [attack for group in groups for attack in _attacks(group)]
    several = len(groups) > 1
    caption = (
        "Mean ± sd over seeds, after Q queries of a panel of n units. The gap is the gain on the "
        "reused panel less the gain of the same offsets on a fresh one, and the attacker wins "
        f"when it exceeds 2Δ. {remark}"
    )
    rows = [_row(attack, several) for attack in attacks]
    filled = [i for i in range(len(COLUMNS)) if any(row[i] is not None for row in rows)]
    table = Table(
        "attacks",
        "Attacks on a reused panel",
        caption,
        [COLUMNS[i] for i in filled],
        [[row[i] for i in filled] for row in rows],
    )
    most = {group: max(a.budget for a in attacks if a.group is group) for group in groups}
    longest = [attack for attack in attacks if attack.budget == most[attack.group]]
    sized = len({(attack.group, attack.units) for attack in attacks}) > len(groups)
    figure = _by_size(longest, several) if sized else _by_release(longest, several)
    return Section([table, figure], [BROKEN_SEAL])


def _attacks(group: Group) -> Iterator[Attack]:
    found: dict[str, Any] = next(iter(group.finished.values())).result["attacks"]
    for attacker, by_release in found.items():
        for release, by_size in by_release.items():
            for size, budgets in by_size.items():
                for budget in budgets:
                    yield Attack(group, attacker, release, int(size[1:]), int(budget[1:]))


def _row(attack: Attack, several: bool) -> list[Cell]:
    paper_gap, paper_wins = attack.published()
    won = attack.values("won")
    return [
        f"{attack.name(several)}, n={attack.units}, Q={attack.budget}",
        len(won),
        attack.estimate("gap"),
        paper_gap,
        float(attack.values("threshold").mean()),
        int(np.nansum(won)),
        paper_wins,
        attack.estimate("reused_gain"),
        attack.estimate("fresh_gain"),
    ]


def _series(attacks: Sequence[Attack], x: stats.Floats | None = None) -> list[Series]:
    bands = {
        "ours": as_band([attack.estimate("gap") for attack in attacks]),
        "2Δ": as_band([attack.estimate("threshold") for attack in attacks]),
        "paper": as_band([attack.published()[0] for attack in attacks]),
    }
    return [Series(name, band, x) for name, band in bands.items() if not np.isnan(band).all()]


def _by_release(attacks: Sequence[Attack], several: bool) -> Dots:
    caption = "At the largest budget of queries. Means, and 95% intervals for ours."
    rows = [attack.name(several) for attack in attacks]
    return Dots("gaps", "The gap by release", caption, rows, {"gap (nats)": _series(attacks)}, True)


def _by_size(attacks: Sequence[Attack], several: bool) -> Curves:
    alike = defaultdict(list)
    for attack in sorted(attacks, key=lambda attack: attack.units):
        alike[attack.name(several)].append(attack)
    panels = {
        name: _series(found, np.array([attack.units for attack in found], dtype=np.float64))
        for name, found in alike.items()
    }
    caption = "At the largest budget of queries. A gap of zero or less is off the scale."
    title = "The gap by panel size"
    return Curves("gaps", title, caption, "panel size", "gap (nats)", panels, log=True)
