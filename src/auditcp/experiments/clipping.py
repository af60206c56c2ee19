"""Proposition 1: clipped progress pays again and again for relearning what was forgotten."""

from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np

from auditcp.data.chosen import Chosen, family_names
from auditcp.experiments.scripted import Script, Scripted, ScriptedTraining
from auditcp.experiments.train import Training
from auditcp.rewards.audit_cp import ClippedCp
from auditcp.schedulers.fixed import RoundRobin
from auditcp.settings import SettingError, whole
from auditcp.training.setup import MAX_STEPS


class Turns(RoundRobin):
    """Stays with each source for `length` steps."""

    def __init__(self, sources: int, rng: np.random.Generator, length: int) -> None:
        super().__init__(sources * length, rng)
        self.length = length

    def choose(self) -> int:
        return super().choose() // self.length


@dataclass(kw_only=True)
class Clipping(Scripted):
    """The schedule ignores rewards, so one trajectory gives both the clipped and the signed sum."""

    families: list[str] | None = None
    turn: int = 8

    def script(self) -> Script:
        self.refuse_noise()
        names = self.data.names()
        if len(names) < 2:
            raise SettingError("data", "must have at least two families to take in turn")
        wanted = [names[0], names[len(names) // 2]] if self.families is None else self.families
        self.data = Chosen(self.data, family_names("families", wanted, self.data))
        return ClippedCp, partial(Turns, length=whole("turn", self.turn, 1, MAX_STEPS))

    def training(self, started: float) -> Training:
        return BothSums(self.build(), started)


class BothSums(ScriptedTraining):
    def progress(self) -> dict[str, Any]:
        ledger = cast(ClippedCp, self.curriculum.reward).ledger
        return super().progress() | {"signed_total": ledger.gain - ledger.drift}

    def judge(self, delta: float) -> dict[str, Any]:
        result = super().judge(delta)
        signed = self.progress()["signed_total"]
        clipped = self.curriculum.reward_total
        return result | {
            "trained_on": self.names,
            "signed": {"total": signed, "excess": signed - result["certificate"]["gain"]},
            "clipped": {"total": clipped, "excess": result["accounting"]["excess"]},
            "gap": clipped - signed,
        }
