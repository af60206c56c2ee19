"""Pools runs that compute the same thing at different seeds, and no others."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from auditcp.report import labels
from auditcp.report.labels import Settings
from auditcp.report.reading import STATES, Run
from auditcp.report.stats import Floats
from auditcp.runs.folder import Spec, run_id
from auditcp.runs.trees import Key


@dataclass(eq=False)
class Group:
    runs: list[Run]
    """One for each seed, in order, finished or not."""
    settings: Settings
    distinction: Settings
    """The settings that tell it from the other groups."""

    @cached_property
    def label(self) -> str:
        return labels.words(self.distinction)

    @property
    def spec(self) -> Spec:
        return self.runs[0].spec

    @cached_property
    def finished(self) -> dict[int, Run]:
        """By seed."""
        return {run.seed: run for run in self.runs if run.state == "finished"}

    @cached_property
    def panel_settings(self) -> Settings:
        """Those that the held-back panel depends on. It holds no noise."""
        return {
            key: value
            for key, value in self.settings.items()
            if key.startswith(("data.", "panels.held_back"))
            and key not in ("data.path", "data.noise", "data.noise_sources")
        }

    def values(self, key: Key, seeds: Iterable[int] | None = None) -> Floats:
        """[seeds]: one number from each result, or NaN. By default, from every finished run."""
        runs = (self.finished[seed] for seed in (self.finished if seeds is None else seeds))
        return np.array([run.numbers.get(key, np.nan) for run in runs], dtype=np.float64)

    def shared_seeds(self, other: "Group") -> list[int]:
        return [seed for seed in self.finished if seed in other.finished]

    def matches(self, wanted: str) -> bool:
        """`wanted` is the label, some `key=value` words, or bare values from the label."""
        known = {f"{key}={value}" for key, value in self.settings.items()}
        known.update(self.label.split(), self.distinction.values())
        return bool(wanted.split()) and known.issuperset(wanted.split())


def by_experiment(runs: Iterable[Run]) -> dict[str, list[Group]]:
    found = defaultdict(list)
    for run in runs:
        found[run.experiment].append(run)
    return {name: _grouped(found[name]) for name in sorted(found, key=lambda n: (n != "train", n))}


def _grouped(runs: Sequence[Run]) -> list[Group]:
    alike: dict[str, dict[int, Run]] = defaultdict(dict)
    for run in sorted(runs, key=lambda run: (run.seed, STATES.index(run.state))):
        alike[run_id(run.spec.unseeded)].setdefault(run.seed, run)
    members = [list(by_seed.values()) for by_seed in alike.values()]
    specs = [seeds[0].spec for seeds in members]
    described = labels.describe(specs)
    groups = map(Group, members, described, labels.distinguish(specs, described))
    return sorted(groups, key=lambda group: labels.reading_order(group.distinction))
