"""Theorem 3: on noise, progress has a finite budget, while prediction error pays for ever."""

import math
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from auditcp.audit.ledger import Payment
from auditcp.compute.stream import Batch
from auditcp.compute.tally import Column, Tallies
from auditcp.data.canvas import COLOURS, Examples
from auditcp.data.noise import uniform_noise
from auditcp.data.sources import GeneratedSource, Source
from auditcp.data.split import Data, Demand
from auditcp.experiments.scripted import Script, Scripted, ScriptedTraining
from auditcp.experiments.train import Training
from auditcp.rewards.audit_cp import AuditCp
from auditcp.rewards.base import RewardContext
from auditcp.schedulers.fixed import RoundRobin

FLOOR = math.log(COLOURS)
"""It holds for the floored loss too: giving up on a colour costs more than the rest can gain."""


class AuditedNoise(Data):
    """One noise source in a family's place, so that the panels are drawn from it."""

    def __init__(self) -> None:
        super().__init__(noise_sources=0)

    def names(self) -> list[str]:
        return ["noise/0"]

    def families(self, seed: int, demand: Demand) -> list[Source]:
        return [GeneratedSource(name, seed, uniform_noise) for name in self.names()]


class ProgressAndError(AuditCp):
    """Pays signed progress, and adds up what prediction error would have paid for those steps."""

    state = ("error_total", "best")  # type: ignore[assignment]

    def __init__(self, context: RewardContext) -> None:
        super().__init__(context)
        self.error_total = 0.0
        self.best = self.ledger.initial  # The panel's losses when the total was highest.

    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        return torch.cat([train_loss.reshape(1), super().measure(batch, train_loss)])

    def pay(self, source: int, measured: NDArray[np.float64], final: bool) -> Payment:
        payment = super().pay(source, measured[1:], final)
        self.error_total += float(measured[0])
        self.best = min(self.best, self.ledger.latest, key=lambda losses: losses.mean())
        return payment


@dataclass(kw_only=True)
class EntropyFloor(Scripted):
    data: Data = field(init=False, default_factory=AuditedNoise)

    def script(self) -> Script:
        return ProgressAndError, RoundRobin

    def training(self, started: float) -> Training:
        return OnNoise(self.build(), started)


class OnNoise(ScriptedTraining):
    @property
    def reward(self) -> ProgressAndError:
        return cast(ProgressAndError, self.curriculum.reward)

    def noise_share(self) -> float:
        return 1.0

    def progress(self) -> dict[str, Any]:
        budget = float(self.reward.ledger.initial.mean()) - FLOOR
        return super().progress() | {"budget": budget, "error_total": self.reward.error_total}

    def findings(self, panel: Examples, final: Tallies) -> dict[str, Any]:
        best = self.reward.best
        return {
            "budget": self.progress()["budget"],
            "overshoot": FLOOR - float(best.mean()),
            "sampling_error": float(best.std()) / math.sqrt(max(1, len(best) - 1)),
            "above_floor": float(final[:, Column.LOSS].mean()) - FLOOR,
            "error_total": self.reward.error_total,
        }
