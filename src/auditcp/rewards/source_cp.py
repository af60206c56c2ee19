"""Compression progress on the trained source's own slice of the reward panel."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from auditcp.audit.ledger import Payment
from auditcp.audit.slices import SlicedLedger
from auditcp.compute.stream import Batch
from auditcp.rewards.base import Reward, RewardContext
from auditcp.settings import whole


class SourceCp(Reward):
    """Every `settle_rounds * sources` steps, and at the last, it scores all slices instead."""

    state = ("ledger", "step")
    audited = True

    def __init__(self, context: RewardContext, settle_rounds: int = 8) -> None:
        self.interval = whole("settle_rounds", settle_rounds, 1, 10**9) * context.sources
        self.steps = context.steps
        self.step = 0
        self.slices = [context.slice(source) for source in range(context.sources)]
        self.ledger = SlicedLedger([context.ledger(losses) for losses in self.slices])

    @property
    def settling(self) -> bool:
        return self.step % self.interval == 0 or self.step == self.steps

    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        self.step += 1
        if self.settling:
            return torch.cat([losses() for losses in self.slices])
        return self.slices[batch.source]()

    def pay(self, source: int, measured: NDArray[np.float64], final: bool) -> Payment:
        if self.settling:
            return self.ledger.settle(measured, final)
        return self.ledger.post(source, measured)

    def accounting(self) -> dict[str, float]:
        # After a resume on other hardware, its rounding is paid with the rest of the unpaid change.
        return {"panel_gain": self.ledger.gain, "drift": 0.0}

    def slice_gains(self) -> list[float]:
        return [ledger.gain for ledger in self.ledger.ledgers]
