"""One attack on one release, and the line-up of attacks that an experiment runs."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from auditcp.attacks import climbers, correlation, gradients
from auditcp.attacks.feedback import Feedback
from auditcp.attacks.panels import Offsets, Panel
from auditcp.audit import releases
from auditcp.audit.bounds import finite_class_deviation
from auditcp.audit.loss import MAX_LOSS
from auditcp.audit.releases import Release
from auditcp.settings import SettingError, number, one_of, whole

MAX_QUERIES = 1_000_000

Attacker = Callable[[Feedback, np.random.Generator], Offsets]
"""Spends its queries, and hands in the offsets to be judged."""

ATTACKERS: dict[str, Attacker] = {
    "boosting": climbers.boosting,
    "greedy": climbers.greedy,
    "spsa": gradients.spsa,
    "evolution": gradients.evolution,
    "enumeration": climbers.enumeration,
    "correlation": correlation.correlation,
    "bold_correlation": correlation.bold_correlation,
}


class Verdict(NamedTuple):
    reused_gain: float
    fresh_gain: float
    gap: float
    threshold: float
    """2Δ, as if the attacker had chosen among max(queries, 2 × offsets) fixed models."""
    won: bool
    queries: int


def attack(
    attacker: Attacker,
    release: Release,
    reused: Panel,
    fresh: Panel,
    budget: int,
    rng: np.random.Generator,
    delta: float = 0.05,
) -> Verdict:
    feedback = Feedback(reused, release, budget)
    offsets = attacker(feedback, rng)
    queries = budget - feedback.left
    reused_gain, fresh_gain = reused.gain(offsets), fresh.gain(offsets)
    gap = reused_gain - fresh_gain
    threshold = 2 * finite_class_deviation(len(offsets), max(queries, 2 * offsets.size), delta)
    return Verdict(reused_gain, fresh_gain, gap, threshold, gap > threshold, queries)


class Trial(NamedTuple):
    attacker: str
    release: str
    units: int
    budget: int


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """Every attacker meets every release with every budget of queries."""

    attackers: Sequence[str]
    releases: Sequence[str]
    budgets: Sequence[int]
    fraction: float = 0.5
    resolution: float = 1 / 16
    threshold: float | None = None
    """Of the Ladders and thresholdout. None is the paper's R/√n."""
    noise_ratio: float = 0.05
    """Thresholdout's noise, as a share of its threshold."""
    cap: int = 100
    """The budget of `capped_thresholdout`."""

    def __post_init__(self) -> None:
        number("noise_ratio", self.noise_ratio, 0, exclusive=True)
        whole("cap", self.cap, 1, MAX_QUERIES)
        defences = self.defences(1, np.random.default_rng(0))
        _names("attackers", self.attackers, ATTACKERS)
        _names("releases", self.releases, defences)
        listed("budgets", self.budgets, lambda budget: whole("budgets", budget, 1, MAX_QUERIES))

    def trials(self, sizes: Sequence[int]) -> list[Trial]:
        every = product(sizes, self.attackers, self.releases, self.budgets)
        return [Trial(attacker, release, n, budget) for n, attacker, release, budget in every]

    def defences(self, units: int, rng: np.random.Generator) -> dict[str, Release]:
        """New releases, sized for a panel of `units`."""
        step = MAX_LOSS / math.sqrt(units) if self.threshold is None else self.threshold
        noise = self.noise_ratio * number("threshold", step, 0, exclusive=True)
        return {
            "naive": releases.Naive(rng),
            "fresh_subsample": releases.FreshSubsample(rng, self.fraction),
            "rounded": releases.Rounded(rng, self.resolution),
            "ladder": releases.Ladder(rng, step, two_sided=False),
            "one_shot": releases.OneShot(rng),
            "two_sided_ladder": releases.Ladder(rng, step),
            "thresholdout": releases.Thresholdout(rng, step, noise),
            "capped_thresholdout": releases.Thresholdout(rng, step, noise, self.cap),
        }


def listed(setting: str, values: object, check: Callable[[object], object]) -> None:
    if not isinstance(values, list | tuple) or not values:
        raise SettingError(setting, f"must be a list in brackets, and not empty, not {values!r}")
    if len(set(map(check, values))) < len(values):
        raise SettingError(setting, f"lists a value twice: {values!r}")


def _names(setting: str, values: object, options: Collection[str]) -> None:
    listed(setting, values, lambda value: one_of(setting, value, options))
