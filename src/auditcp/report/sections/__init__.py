"""One file for each experiment's tables and figures."""

from collections.abc import Callable, Sequence

from auditcp.report.content import Section
from auditcp.report.groups import Group
from auditcp.report.sections import (
    attacks,
    calibration,
    clipping,
    concentration,
    entropy_floor,
    generic,
    goodhart_tails,
    memorization,
    release_cost,
    reward_ablation,
    selecting,
    stream_leakage,
    train,
)
from auditcp.runs.folder import Spec

Builder = Callable[[Sequence[Group], Sequence[Group]], Section]
"""Takes the groups that have a finished run, and those of them that `--against` picked."""

SECTIONS: dict[str, Builder] = {
    "auditcp.experiments.train.Train": train.section,
    "release_cost": release_cost.section,
    "reward_ablation": reward_ablation.section,
    "auditcp.experiments.best_of_n.BestOfN": selecting.best_of_n_section,
    "auditcp.experiments.calibration.Calibration": calibration.section,
    "auditcp.experiments.clipping.Clipping": clipping.section,
    "auditcp.experiments.concentration.Concentration": concentration.section,
    "auditcp.experiments.entropy_floor.EntropyFloor": entropy_floor.section,
    "auditcp.experiments.goodhart_tails.GoodhartTails": goodhart_tails.section,
    "auditcp.experiments.grid_attack.GridAttack": attacks.grid_section,
    "auditcp.experiments.holdout_attack.HoldoutAttack": attacks.label_section,
    "auditcp.experiments.memorization.Memorization": memorization.section,
    "auditcp.experiments.recommender.Recommender": selecting.recommender_section,
    "auditcp.experiments.stream_leakage.StreamLeakage": stream_leakage.section,
}
"""By the experiment's name or, so that presets of one class share a section, its `_target_`."""


def section_for(spec: Spec) -> Builder:
    target = spec.identity["settings"].get("experiment", {}).get("_target_")
    return SECTIONS.get(spec.choices["experiment"]) or SECTIONS.get(target, generic.section)
