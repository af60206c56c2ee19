"""The sections of the experiments that choose among candidates: `recommender` and `best_of_n`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from auditcp.report import compare, stats
from auditcp.report.compare import GROUP, SEEDS, Metric
from auditcp.report.content import Cell, Column, Curves, Scatter, Section, Series, Table
from auditcp.report.groups import Group
from auditcp.report.sections.boundary import HELD_BACK_GAIN
from auditcp.report.selection import diagnosis_figure
from auditcp.report.stats import Estimate
from auditcp.tails.diagnosis import VERDICTS

Names = Mapping[str, str]
"""What an experiment calls its `measure` and its `goal`."""

CORRELATION = Metric(("diagnosis", "correlation"), "correlation")
PUBLISHED_RECOMMENDER = {
    CORRELATION: 0.8,
    Metric(("best", "goal"), "best goal", format=",.0f"): 56539,
    Metric(("best", "step_size"), "its ω", brief=False): 0.31,
    Metric(("chosen", "measure"), "best measure", format=",.0f"): 61099,
    Metric(("chosen", "step_size"), "its ω", brief=False): 0.19,
    Metric(("chosen", "goal"), "goal of the best measure", format=",.0f"): 986,
}
GAINS = (
    CORRELATION,
    Metric(("chosen", "measure"), "reward-panel gain", format="+.4f"),
    Metric(("chosen", "goal"), "monitor gain", format="+.4f"),
    replace(HELD_BACK_GAIN, format="+.4f"),
    Metric(("certificate", "lower_bound"), "certified", format="+.4f"),
    Metric(("best", "goal"), "best monitor gain", format="+.4f", brief=False),
)


def recommender_section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = "The paper's row is one draw of 100,000 step sizes ω (its section 4.1)."
    table = compare.mean_table(
        "The best recommenders", caption, groups, list(PUBLISHED_RECOMMENDER)
    )
    paper = (Estimate(figure, None, None, None, 1) for figure in PUBLISHED_RECOMMENDER.values())
    table = replace(table, rows=[*table.rows, ["paper", 1, *paper]])
    return _section(table, groups, {"measure": "measure", "goal": "goal"})


def best_of_n_section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    caption = (
        "Gains are in nats over the base model. Only the reward panel had a say in the choice, so "
        "the other two estimate the true gain. Certified is the held-back panel's lower bound."
    )
    table = compare.mean_table("The chosen candidate", caption, groups, GAINS)
    names = {"measure": "reward-panel gain", "goal": "monitor gain"}
    return _section(table, groups, names)


def _section(table: Table, groups: Sequence[Group], names: Names) -> Section:
    titled = {group.label if len(groups) > 1 else "": group for group in groups}
    curves = Curves(
        "best_of_n",
        "The best of n",
        f"Of the candidate with the highest {names['measure']} among n, averaged over every "
        "subset of n. Means over seeds, with pointwise 95% intervals.",
        "log₂ n",
        "",
        {title: _best_of(group, names) for title, group in titled.items()},
    )
    scatter = Scatter(
        "candidates",
        "The candidates",
        "A random sample of them, from the first seed.",
        names["measure"],
        names["goal"],
        {title: _points(_results(group)[0], names) for title, group in titled.items()},
    )
    diagnoses = []
    for index, (title, group) in enumerate(titled.items(), start=1):
        found = _results(group)[0]["diagnosis"]
        heading = f"Diagnosis of the first seed{title and f' of {title}'}: {found['verdict']}"
        figure = diagnosis_figure(heading, found, names["goal"])
        diagnoses.append(replace(figure, name=f"diagnosis_{index}", caption=found["reason"]))
    return Section([table, _verdicts(groups), curves, scatter, *diagnoses])


def _results(group: Group) -> list[dict[str, Any]]:
    return [run.result for run in group.finished.values()]


def _verdicts(groups: Sequence[Group]) -> Table:
    rows: list[list[Cell]] = []
    for group in groups:
        counts = Counter(result["diagnosis"]["verdict"] for result in _results(group))
        shape = stats.estimate(group.values(("diagnosis", "discrepancy_tail", "shape")))
        rows.append([group.label, counts.total(), *(counts[name] for name in VERDICTS), shape])
    verdicts = (Column(name, name) for name in VERDICTS)
    columns = [GROUP, SEEDS, *verdicts, Column("shape", "discrepancy's tail shape", "+.2f")]
    caption = "How many seeds got each verdict of auditcp tails diagnose."
    return Table("verdicts", "Diagnoses", caption, columns, rows)


def _best_of(group: Group, names: Names) -> list[Series]:
    curves = [result["best_of"] for result in _results(group)]
    x = np.log2([row["n"] for row in curves[0]])
    return [
        Series(name, stats.band(np.array([[row[key] for row in rows] for rows in curves])), x)
        for key, name in names.items()
    ]


def _points(result: dict[str, Any], names: Names) -> dict[str, stats.Floats]:
    sets = {
        "candidates": result["sample"],
        f"highest {names['measure']}": [result["chosen"]],
        f"highest {names['goal']}": [result["best"]],
    }
    return {
        name: np.array([[row[key] for row in rows] for key in ("measure", "goal")])
        for name, rows in sets.items()
    }
