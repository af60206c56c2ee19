"""Compression progress on the whole reward panel."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from auditcp.audit.ledger import Payment
from auditcp.compute.backend import read
from auditcp.compute.stream import Batch
from auditcp.rewards.base import Reward, RewardContext


class AuditCp(Reward):
    """The signed fall in panel loss (equation 6). One step's "after" is the next one's "before"."""

    state = ("ledger",)
    audited = True

    def __init__(self, context: RewardContext) -> None:
        self.losses = context.panel()
        self.ledger = context.ledger(self.losses)

    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        return self.losses()

    def pay(self, source: int, measured: NDArray[np.float64], final: bool) -> Payment:
        return self.ledger.post(measured, final)

    def resume(self) -> None:
        self.ledger.rescore(*read(self.losses()))

    def accounting(self) -> dict[str, float]:
        return {"panel_gain": self.ledger.gain, "drift": self.ledger.drift}


class ClippedCp(AuditCp):
    """Never charges a regression, so forgetting and relearning pays (Proposition 1)."""

    def pay(self, source: int, measured: NDArray[np.float64], final: bool) -> Payment:
        signed = super().pay(source, measured, final)
        return Payment(max(0.0, signed.raw), max(0.0, signed.released))
