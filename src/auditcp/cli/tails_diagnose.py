"""`auditcp tails diagnose`"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from auditcp.settings import SettingError
from auditcp.sheets import read_sheet
from auditcp.tails.diagnosis import Diagnosis, diagnose
from auditcp.tails.shapes import Tail

SHOWN_LEVELS = 12


def show_diagnosis(
    file: Path, measure: str, goal: str, lower: tuple[bool, bool], as_json: bool, plot: Path | None
) -> None:
    columns = read_sheet(file, [measure, goal]).numbers
    if np.array_equal(columns[measure], columns[goal]):
        raise SettingError("--goal", f"{goal!r} holds the same values as the measure, {measure!r}")
    found = diagnose(columns[measure], columns[goal], lower_measure=lower[0], lower_goal=lower[1])
    if plot:
        from auditcp.cli.tails_plot import save
        from auditcp.report.selection import diagnosis_figure

        title = f"Selecting by {measure} for {goal}: {found.verdict}"
        save(diagnosis_figure(title, asdict(found), goal), plot)
    if as_json:
        print(json.dumps(asdict(found), indent=1))
    else:
        _show(found, "at most" if lower[0] else "at least")


def _show(found: Diagnosis, bound: str) -> None:
    print(f"Verdict: {found.verdict}. {found.reason}")
    if stop := found.stop:
        print(
            f"Stop at the top {100 * stop.alpha:.3g}%: a measure of {bound} {stop.threshold:.6g}, "
            f"for a mean goal of {stop.expected_goal:.6g}."
        )
    print(f"\n{found.rows:,} rows, with a correlation of {found.correlation:.3f}.")
    print(f"Discrepancy's tail: {_describe(found.discrepancy_tail)}.")
    print(f"Goal's tail: {_describe(found.goal_tail)}.")
    print(f"\n{'top':>9}{'rows':>11}{'threshold':>14}{'mean goal':>14}  95% interval")
    spaced = np.linspace(0, len(found.curve) - 1, SHOWN_LEVELS).round().astype(int)
    for index, level in enumerate(found.curve):
        if index in spaced or level == stop:
            print(
                f"{100 * level.alpha:8.3g}%{level.count:11,}{level.threshold:14.6g}"
                f"{level.expected_goal:14.6g}  [{level.low:.6g}, {level.high:.6g}]"
                + ("  <- stop" if level == stop else "")
            )


def _describe(tail: Tail | None) -> str:
    if tail is None:
        return "too few different values to fit"
    fitted = f"shape {tail.shape:.2f} (s.e. {tail.standard_error:.2f}) from the top {tail.count:,}"
    if not tail.stable:
        return f"{fitted}; unstable, as half or twice as many give another"
    if tail.heavy:
        return f"{fitted}; heavy over the observed range, like x^-{1 + 1 / tail.shape:.1f}"
    return f"{fitted}; no sign of a tail heavier than an exponential"
