"""Rewards that need no panel and no network of their own."""

from torch import Tensor

from auditcp.compute.stream import Batch
from auditcp.rewards.base import Reward


class NoReward(Reward):
    pays = False

    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        return train_loss.new_zeros(())


class PredictionError(Reward):
    """The batch's training loss before the step."""

    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        return train_loss
