"""Runs a line-up of attacks as an experiment, with a row and a point to resume from for each."""

import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from auditcp.attacks.panels import Panel
from auditcp.attacks.trials import ATTACKERS, Lineup, Trial, attack
from auditcp.experiments.base import Workspace
from auditcp.seeds import random_stream
from auditcp.state import Stateful


class Campaign(Stateful):
    """A trial's random streams depend on the seed and that trial alone."""

    state = ("verdicts", "attack_s")

    def __init__(self, seed: int, lineup: Lineup, sizes: Sequence[int], delta: float) -> None:
        self.seed, self.lineup, self.delta = seed, lineup, delta
        self.trials = lineup.trials(sizes)
        self.verdicts: list[dict[str, Any]] = []
        self.attack_s = 0.0

    def run(
        self,
        workspace: Workspace,
        panels: Callable[[int], tuple[Panel, Panel]],
        state: Callable[[], dict[str, Any]],
        earlier_steps: int = 0,
    ) -> None:
        """`panels` makes a reused and a fresh one of a size. `state` includes this object's."""
        panels = lru_cache(maxsize=1)(panels)
        for trial in self.trials[len(self.verdicts) :]:
            verdict = self._judge(trial, *panels(trial.units))
            self.verdicts.append(verdict)
            step = earlier_steps + len(self.verdicts)
            workspace.record("attacks", {"step": step, **trial._asdict(), **verdict})
            workspace.checkpoint(state)

    def result(self) -> dict[str, Any]:
        attacks: dict[str, Any] = {}
        for trial, verdict in zip(self.trials, self.verdicts, strict=True):
            by_size = attacks.setdefault(trial.attacker, {}).setdefault(trial.release, {})
            by_size.setdefault(f"n{trial.units}", {})[f"q{trial.budget}"] = verdict
        return {"seal_broken": True, "attacks": attacks}

    def _judge(self, trial: Trial, reused: Panel, fresh: Panel) -> dict[str, Any]:
        started = time.perf_counter()
        defences = self.lineup.defences(trial.units, random_stream(self.seed, "release", *trial))
        verdict = attack(
            ATTACKERS[trial.attacker],
            defences[trial.release],
            reused,
            fresh,
            trial.budget,
            random_stream(self.seed, "attacker", *trial),
            self.delta,
        )
        self.attack_s += time.perf_counter() - started
        return verdict._asdict()
