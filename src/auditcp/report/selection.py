"""Figures of a goal against selection pressure, for `auditcp tails` and for reports."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from auditcp.report import stats
from auditcp.report.content import Curves, Series
from auditcp.tails.exact import Point

PRESSURE = "selection pressure, log₂(1/α)"
QUANTITIES = {"expected_goal": "expected goal", "correlation": "correlation"}

Row = Mapping[str, Any]
"""Holds an `alpha`."""


def pressure(rows: Sequence[Row]) -> stats.Floats:
    return -np.log2([row["alpha"] for row in rows])


def line(name: str, rows: Sequence[Row], key: str) -> Series:
    """Of the rows that have `key`, within their own `low` and `high` if they have those."""
    rows = [row for row in rows if key in row]
    band = [[row.get(part, np.nan) for row in rows] for part in (key, "low", "high")]
    return Series(name, np.array(band, dtype=np.float64), pressure(rows))


def exact_figure(title: str, curve: Sequence[Point], peak: Point | None) -> Curves:
    rows = sorted(map(asdict, curve), key=lambda row: row["alpha"])
    panels = {label: [line("exact", rows, key)] for key, label in QUANTITIES.items()}
    if peak and rows[0]["alpha"] <= peak.alpha <= rows[-1]["alpha"]:
        for key, label in QUANTITIES.items():
            panels[label].append(line("peak of the goal", [asdict(peak)], key))
    return Curves("exact", title, "", PRESSURE, "", panels, share_y=False)


def diagnosis_figure(title: str, found: Mapping[str, Any], goal_name: str) -> Curves:
    """`found` is a `Diagnosis` as plain data, as a result holds it."""
    goal = [line("mean of the top α, with its 95% interval", found["curve"], "expected_goal")]
    if found["stop"]:
        goal.append(line("where to stop", [found["stop"]], "expected_goal"))
    tail = [
        {"alpha": level["alpha"], "quantile": quantile}
        for level, quantile in zip(found["curve"], found["discrepancy_quantiles"], strict=True)
        if level["alpha"] <= 0.5
    ]
    panels = {goal_name: goal}
    if tail:
        quantiles = line("start of its own top α: bends upwards if heavy", tail, "quantile")
        panels["discrepancy, less its median"] = [quantiles]
    return Curves("diagnosis", title, "", PRESSURE, "", panels, share_y=False)
