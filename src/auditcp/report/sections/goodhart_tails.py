"""The tails paper's curves, exact beside asymptotic."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from auditcp.report.content import Cell, Column, Curves, Section, Table
from auditcp.report.groups import Group
from auditcp.report.selection import PRESSURE, QUANTITIES, line

Settings = Mapping[str, Mapping[str, Any]]
"""Each setting's part of a result, by its title."""

SETTING, ALPHA = Column("setting", "setting"), Column("alpha", "α", ".3g")


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    settings = {
        f"{name}, {group.label}" if len(groups) > 1 else name: found
        for group in groups
        for name, found in next(iter(group.finished.values())).result["settings"].items()
    }
    figures = [_figure(key, settings) for key in QUANTITIES]
    tables = _regimes(settings), _theorems(settings), _curves(settings)
    return Section([*tables, *figures])


def _regimes(settings: Settings) -> Table:
    rows: list[list[Cell]] = []
    for name, found in settings.items():
        peak = found["peak"]
        top = [peak["expected_goal"], -math.log2(peak["alpha"])] if peak else [None, None]
        rows.append([name, found["noise_ratio"], found["regime"], found["unselected_goal"], *top])
    columns = [
        SETTING,
        Column("noise_ratio", "ε", ".4g"),
        Column("regime", "regime"),
        Column("unselected_goal", "goal, unselected", ".4g"),
        Column("peak_goal", "at its peak", ".4g"),
        Column("peak_pressure", "log₂(1/α) there", ".1f"),
    ]
    caption = "α is the share kept, and ε the ratio of the discrepancy's sd to the goal's."
    return Table("regimes", "Where the goal peaks", caption, columns, rows)


def _theorems(settings: Settings) -> Table:
    rows = [
        [f"{point['name']}, {name}", QUANTITIES[key], point["alpha"], point[key], limit]
        for name, found in settings.items()
        for point in found["theorems"]
        for key, limit in point["limits"].items()
    ]
    values = (Column(name, name, ".5g") for name in ("exact", "asymptotic"))
    columns = [Column("theorem", "theorem"), Column("quantity", "quantity"), ALPHA, *values]
    caption = "With corrected constants. Theorem 4 is a limit as ε → 0, and the others as α → 0."
    return Table("theorems", "The theorems against exact values", caption, columns, rows)


def _figure(key: str, settings: Settings) -> Curves:
    panels = {}
    for name, found in settings.items():
        limits = [{"alpha": point["alpha"], **point["limits"]} for point in found["curve"]]
        lines = line("exact", found["curve"], key), line("asymptotic", limits, key)
        panels[name] = [series for series in lines if series.band.size]
    title = f"The {QUANTITIES[key]} among the top α"
    caption = "The asymptotic form is drawn where a theorem gives one."
    return Curves(key, title, caption, PRESSURE, QUANTITIES[key], panels, share_y=False)


def _curves(settings: Settings) -> Table:
    keys = ("alpha", "threshold", *QUANTITIES)
    rows = [
        [name, *(point[key] for key in keys), *map(point["limits"].get, QUANTITIES)]
        for name, found in settings.items()
        for point in found["curve"]
    ]
    names = [*keys, *(f"asymptotic_{key}" for key in QUANTITIES)]
    columns = [SETTING, *(Column(name, name) for name in names)]
    return Table("curves", "Every point", "", columns, rows, shown="files")
