"""What every section says about its runs: which seeds count, and how its groups differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from auditcp.ranges import seed_ranges
from auditcp.report import labels
from auditcp.report.compare import GROUP
from auditcp.report.content import Cell, Column, Table
from auditcp.report.groups import Group
from auditcp.report.reading import STATES
from auditcp.report.stats import ENOUGH_SEEDS

ABSENCES = ("failed", "unfinished", "damaged", "missing")
NAMED_AT_MOST = 3


def some(names: Sequence[str]) -> str:
    more = len(names) - NAMED_AT_MOST
    return "; ".join(names[:NAMED_AT_MOST]) + (f" and {more} more" if more > 0 else "")


def notes(groups: Sequence[Group]) -> list[str]:
    alike = defaultdict(list)
    for group, seeds in _seeds_by_state(groups).items():
        for state in ABSENCES:
            if seeds[state]:
                causes = dict.fromkeys(run.cause for run in group.runs if run.state == state)
                alike[state, tuple(seeds[state]), some([c for c in causes if c])].append(
                    group.label
                )
    found = [
        f"{state.capitalize()}: seed{'s' if absent[1:] else ''} {seed_ranges(absent)} of "
        f"{some(names)}{f' ({cause})' if cause else ''}."
        for (state, absent, cause), names in alike.items()
    ]
    found.sort(key=lambda note: ABSENCES.index(note.partition(":")[0].lower()))
    if edited := labels.edited_modules([group.spec for group in groups]):
        found.append(f"The groups ran different versions of {some(edited)}.")
    sizes = {len(group.finished) for group in groups}
    if 1 in sizes:
        found.append("One seed gives no sd and no interval.")
    if sizes.intersection(range(2, ENOUGH_SEEDS)):
        found.append(f"With fewer than {ENOUGH_SEEDS} seeds, an interval covers well under 95%.")
    return found


def common_setting(groups: Sequence[Group]) -> str:
    """What was typed for every group."""
    shared = {
        key: value
        for key, value in groups[0].settings.items()
        if key != "experiment" and all(group.settings.get(key) == value for group in groups)
    }
    keys = labels.typed([group.spec for group in groups], shared)
    return labels.words({key: shared[key] for key in keys})


def tables(groups: Sequence[Group]) -> list[Table]:
    return [_seed_table(groups), _setting_table(groups), _run_table(groups)]


def _seeds_by_state(groups: Sequence[Group]) -> dict[Group, dict[str, list[int]]]:
    every = {run.seed for group in groups for run in group.runs}
    return {
        group: {state: [run.seed for run in group.runs if run.state == state] for state in STATES}
        | {"missing": sorted(every.difference(run.seed for run in group.runs))}
        for group in groups
    }


def _seed_table(groups: Sequence[Group]) -> Table:
    states = ("finished", *ABSENCES)
    return Table(
        "seeds",
        "Seeds and hardware",
        "Only finished runs count. A missing seed is one that another group has.",
        [GROUP, *(Column(name, name) for name in (*states, "hardware"))],
        [
            [group.label, *(seed_ranges(seeds[state]) for state in states), _hardware(group)]
            for group, seeds in _seeds_by_state(groups).items()
        ],
        shown="folded",
    )


def _hardware(group: Group) -> str:
    names = (
        str(used.get("gpu") or used.get("cpu"))
        for run in group.finished.values()
        if isinstance(environments := run.result.get("environments"), list)
        for used in environments
        if isinstance(used, dict)
    )
    return ", ".join(sorted(set(names)))


def _setting_table(groups: Sequence[Group]) -> Table:
    holders = defaultdict(list)
    for group in groups:
        for item in group.settings.items():
            holders[item].append(group)
    counts = Counter(key for key, _ in holders)
    rows = [
        [key, value, "all" if len(held) == len(groups) else some([g.label for g in held])]
        for (key, value), held in holders.items()
    ]
    rows.sort(key=lambda row: (counts[row[0]] == 1, row[0]))
    columns = [Column(name, name) for name in ("setting", "value", "groups")]
    return Table("settings", "Settings", "Those that differ come first.", columns, rows, "folded")


def _run_table(groups: Sequence[Group]) -> Table:
    runs = [(group, run) for group in groups for run in group.runs]
    keys = list(dict.fromkeys(key for _, run in runs for key in run.numbers if len(key) <= 2))
    names = ["seed", "state", "cause", "id", "folder", *map(".".join, keys)]
    rows: list[list[Cell]] = [
        [
            *(group.label, run.seed, run.state, run.cause, run.spec.id, run.folder.path.name),
            *map(run.numbers.get, keys),
        ]
        for group, run in runs
    ]
    # A result may have a `seed` or a `state` of its own.
    names = [
        f"result.{name}" if name in ["group", *names[:i]] else name for i, name in enumerate(names)
    ]
    return Table("runs", "Runs", "", [GROUP, *(Column(n, n) for n in names)], rows, "files")
