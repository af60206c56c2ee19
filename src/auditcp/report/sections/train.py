"""Training runs: held-back results, baselines, comparisons, the certificate and the accounting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from auditcp.report import compare, stats
from auditcp.report.compare import GROUP, Metric
from auditcp.report.content import Cell, Column, Section, Table
from auditcp.report.groups import Group
from auditcp.report.inventory import some
from auditcp.report.sections.best import best_run
from auditcp.report.sections.families import family_blocks
from auditcp.report.sections.monitor import Monitor
from auditcp.runs.trees import Key

LOSS = Metric(("audit", "loss"), "loss")
PAPER_LOSS = Metric(("audit", "paper_loss"), "paper loss", brief=False)
ACTIVE = Metric(("audit", "active_accuracy"), "active acc.", lower_wins=False)
CHANGED = Metric(("audit", "changed_accuracy"), "changed acc.", lower_wins=False, brief=False)
NOISE_SHARE = Metric(("noise_share",), "noise share")
RESULTS = (
    LOSS,
    replace(PAPER_LOSS, brief=True),
    ACTIVE,
    NOISE_SHARE,
    Metric(("audit", "accuracy"), "accuracy", brief=False),
    CHANGED,
    Metric(("audit", "exact_accuracy"), "exact acc.", brief=False),
)
COMPARED = (LOSS, ACTIVE, PAPER_LOSS, CHANGED, replace(NOISE_SHARE, brief=False))
BASELINES = {"copy_baseline": ACTIVE, "frequency_baseline": PAPER_LOSS}
"""And the figure in which each is hard to beat."""
CERTIFICATE = (
    Metric(("audit_initial", "loss"), "untrained loss", brief=False),
    Metric(("certificate", "gain"), "gain"),
    Metric(("certificate", "lower_bound"), "lower bound"),
    Metric(("certificate", "hoeffding_lower_bound"), "Hoeffding's", brief=False),
)
ACCOUNTING = (
    Metric(("accounting", "reward_total"), "reward total"),
    Metric(("accounting", "panel_gain"), "panel gain"),
    Metric(("accounting", "excess"), "excess Γ", format="+.3f"),
    Metric(("accounting", "released_total"), "released total", brief=False),
    Metric(("accounting", "drift"), "drift", format=".2g", brief=False),
)
FAMILY_EXCESS = Metric(("accounting", "family_excess"), "Γ without noise", format="+.3f")


def section(groups: Sequence[Group], against: Sequence[Group]) -> Section:
    monitor = Monitor(groups)
    results = _results(groups)
    made = Section([results], monitor.notes)
    if len(groups) > 1:
        made.blocks.append(compare.dots("results", results))
    pairs = compare.references(groups, against or _default_references(groups), _pairable)
    if pairs:
        paired = compare.paired_table(pairs, COMPARED)
        made.blocks += [paired, compare.dots("paired", paired, marks_zero=True)]
    compared = {*pairs, *pairs.values(), *against}
    alone = [group.label for group in groups if group not in compared]
    if alone and len(groups) > 1:
        made.notes.append(f"Not paired, for want of a reference on the same panel: {some(alone)}.")
    made.blocks += [_margins(groups), _certificates(groups), *best_run(groups)]
    if paid := [g for g in groups if not np.isnan(g.values(ACCOUNTING[0].key)).all()]:
        made.blocks.append(_accounting(paid))
    made.blocks += [*monitor.blocks(paid), *family_blocks(groups)]
    return made


def _default_references(groups: Sequence[Group]) -> list[Group]:
    """The uniform scheduler, and the first group on each panel where that leaves no pair."""
    uniform = [group for group in groups if group.settings.get("scheduler") == "uniform"]
    chosen = uniform if len(uniform) < len(groups) else []
    for group in groups:
        if group not in chosen and not any(_pairable(group, other) for other in chosen):
            chosen.append(group)
    return chosen


def _pairable(one: Group, other: Group) -> bool:
    return bool(one.shared_seeds(other)) and _same_panel(one, other)


def _same_panel(one: Group, other: Group) -> bool:
    """The copy baseline depends on the panel alone, so it gives away an edited generator."""
    copied = ("copy_baseline", "active_accuracy")
    return one.panel_settings == other.panel_settings and _agree(one, other, copied)


def _agree(one: Group, other: Group, key: Key) -> bool:
    seeds = one.shared_seeds(other)
    return np.allclose(one.values(key, seeds), other.values(key, seeds), 0, 1e-9, equal_nan=True)


def _results(groups: Sequence[Group]) -> Table:
    table = compare.mean_table("Held-back panel", "Losses are in nats.", groups, RESULTS)
    baselines = [row for baseline in BASELINES for row in _baseline_rows(groups, baseline)]
    return replace(table, rows=[*table.rows, *baselines])


def _baseline_rows(groups: Sequence[Group], baseline: str) -> list[list[Cell]]:
    """One row for each set of groups that share the baseline. Each seed counts once in it."""
    telling = (baseline, BASELINES[baseline].key[-1])
    sets: list[tuple[Group, list[str]]] = []  # The pooled runs, and their groups' labels.
    for group in groups:
        for index, (pooled, members) in enumerate(sets):
            if _same_panel(group, pooled) and _agree(group, pooled, telling):
                runs = sorted((pooled.finished | group.finished).items())
                sets[index] = replace(pooled, runs=[run for _, run in runs]), members
                members.append(group.label)
                break
        else:
            sets.append((group, [group.label]))
    rows = []
    for pooled, members in sets:
        name = baseline.replace("_", " ")
        if len(sets) > 1:
            name += f" for {some(members)}"
        metrics = [replace(metric, key=(baseline, metric.key[-1])) for metric in RESULTS]
        rows.append([name, *compare.mean_row(pooled, metrics)[1:]])
    return rows


def _margins(groups: Sequence[Group]) -> Table:
    columns = [
        Column(baseline, f"Δ {metric.title} from {baseline.partition('_')[0]}", "+.4f")
        for baseline, metric in BASELINES.items()
    ]
    rows: list[list[Cell]] = [
        [
            group.label,
            *(
                stats.paired(group.values(m.key), group.values((baseline, m.key[-1])), m.lower_wins)
                for baseline, m in BASELINES.items()
            ),
        ]
        for group in groups
    ]
    caption = (
        "Each run less a baseline on its own panel: the mean, its 95% interval, and wins. One "
        "baseline copies the input; the other looks up colour frequencies."
    )
    return Table("baselines", "Against the baselines", caption, [GROUP, *columns], rows, "page")


def _certificates(groups: Sequence[Group]) -> Table:
    columns = [
        *compare.mean_columns(CERTIFICATE),
        Column("certified", "above 0"),
        Column("delta", "δ", "g"),
        Column("units", "units", brief=False),
    ]
    rows = []
    for group in groups:
        first = next(iter(group.finished.values())).numbers
        certified = int((group.values(("certificate", "lower_bound")) > 0).sum())
        fixed = (first.get(("certificate", name)) for name in ("delta", "n"))
        rows.append([*compare.mean_row(group, CERTIFICATE), certified, *fixed])
    caption = (
        "With probability 1 − δ, a run's true loss fell by at least its lower bound. That holds "
        "for each run alone, not for the best of several."
    )
    return Table("certificate", "Certificate", caption, columns, rows)


def _accounting(groups: Sequence[Group]) -> Table:
    caption = (
        "Signed rewards add up to the reward panel's gain. The excess is their total less the "
        "held-back gain."
    )
    metrics = list(ACCOUNTING)
    if any(not np.isnan(group.values(FAMILY_EXCESS.key)).all() for group in groups):
        metrics.append(FAMILY_EXCESS)
        caption += " Under source_cp noise sources lower it, so look for overfitting without them."
    rows = [compare.mean_row(group, metrics) for group in groups]
    return Table("accounting", "Accounting", caption, compare.mean_columns(metrics), rows)
