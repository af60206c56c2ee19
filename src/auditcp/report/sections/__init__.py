"""One file for each experiment's tables and figures."""

from collections.abc import Callable, Sequence

from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import generic, release_cost, reward_ablation, train
from auditcp.runs.folder import Spec

Builder = Callable[[Sequence[Group], Sequence[Group]], Section]
"""Takes the groups that have a finished run, and those of them that `--against` picked."""

SECTIONS: dict[str, Builder] = {
    "auditcp.experiments.train.Train": train.section,
    "release_cost": release_cost.section,
    "reward_ablation": reward_ablation.section,
}
"""By the experiment's name or, so that presets of one class share a section, its `_target_`."""


def section_for(spec: Spec) -> Builder:
    target = spec.identity["settings"].get("experiment", {}).get("_target_")
    return SECTIONS.get(spec.choices["experiment"]) or SECTIONS.get(target, generic.section)
