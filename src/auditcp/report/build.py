"""From a folder of runs to a report's content."""

import re
from collections import Counter
from pathlib import Path

from auditcp.report import inventory
from auditcp.report.compare import PAIRED
from auditcp.report.content import Report, Section
from auditcp.report.groups import Group, by_experiment
from auditcp.report.reading import STATES, read_runs
from auditcp.report.sections import section_for
from auditcp.settings import SettingError


def build_report(root: Path, against: str | None = None) -> Report:
    """`against` picks the groups that others are compared with, as in `Group.matches`."""
    runs, notes = read_runs(root)
    if not runs and not notes:
        raise SettingError(str(root), "holds no runs" if root.is_dir() else "is not a folder")
    experiments = by_experiment(runs)
    groups = [group for found in experiments.values() for group in found]
    if against is not None and not any(g.finished and g.matches(against) for g in groups):
        options = inventory.some([group.label for group in groups if group.finished])
        raise SettingError("--against", f"{against!r} is not among the finished groups: {options}")
    states = Counter(run.state for group in groups for run in group.runs)
    counts = ", ".join(f"{states[state]:,} {state}" for state in STATES if states[state])
    if copies := len(runs) - states.total():
        notes.append(f"A run found more than once counts once. Copies left out: {copies:,}.")
    sections: dict[str, Section] = {}
    for experiment, found in experiments.items():
        name = re.sub(r"\W", "_", experiment)
        while name in sections:
            name += "_"
        sections[name] = _section(found, against)
    overview = f"Runs: {counts or 'none'}. Groups: {len(groups):,}."
    return Report(root.resolve().name, overview, notes, sections)


def _section(groups: list[Group], against: str | None) -> Section:
    finished = [group for group in groups if group.finished]
    chosen = [group for group in finished if against is not None and group.matches(against)]
    own = section_for(groups[0].spec)(finished, chosen) if finished else Section()
    if chosen and not any(table.name == PAIRED for table in own.tables):
        own.notes.append("This experiment has no paired differences, so --against changes nothing.")
    return Section(
        [*own.blocks, *inventory.tables(groups)],
        [*inventory.notes(groups), *own.notes],
        inventory.common_setting(groups),
    )
