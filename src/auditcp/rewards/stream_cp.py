import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from auditcp.audit.ledger import Payment
from auditcp.compute.backend import read
from auditcp.compute.stream import Batch
from auditcp.rewards.base import Reward, RewardContext


class StreamCp(Reward):
    """One step's gain on held-out grids of the source just trained.

    What the step does to other sources is never charged, so this does not telescope
    (Proposition 2).
    """

    state = ("ledgers",)
    audited = True

    def __init__(self, context: RewardContext) -> None:
        self.slices = [context.slice(source) for source in range(context.sources)]
        self.ledgers = [context.ledger(losses) for losses in self.slices]

    def before(self, batch: Batch) -> None:
        self.earlier = self.slices[batch.source]()

    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        return torch.stack([self.earlier, self.slices[batch.source]()])

    def pay(self, source: int, measured: NDArray[np.float64], final: bool) -> Payment:
        earlier, later = measured
        self.ledgers[source].post(earlier, final)  # Other sources' doing: paid to nobody.
        return self.ledgers[source].post(later, final)

    def accounting(self) -> dict[str, float]:
        latest = read(*(losses() for losses in self.slices))
        initial = [ledger.initial for ledger in self.ledgers]
        return {"panel_gain": float(np.mean(initial) - np.mean(latest)), "drift": 0.0}
