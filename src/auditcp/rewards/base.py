from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from auditcp.audit.ledger import Ledger, Payment
from auditcp.compute.backend import Backend
from auditcp.compute.scorer import Measure
from auditcp.compute.stream import Batch
from auditcp.schedulers.base import Scheduler
from auditcp.state import Stateful

Trial = Callable[[int], AbstractContextManager[None]]
"""Trains on a source's next batch, and undoes that on leaving."""


@dataclass(frozen=True)
class RewardContext:
    """What a reward may use. Panels come sealed: they give losses, and no examples."""

    sources: int
    steps: int
    batch_size: int
    backend: Backend
    rng: np.random.Generator
    panel: Callable[[], Measure]
    """Seals the reward panel."""
    slice: Callable[[int], Measure]
    """Seals one source's slice of it."""
    ledger: Callable[[Measure], Ledger]
    """Opens an account of progress on a panel, from the current model, with its own release."""


class Reward(Stateful, ABC):
    """A reward measures on the device and pays on the host; the loop makes the one transfer.

    Unless `pay` is overridden, the measured scalar is the reward.
    """

    pays: ClassVar[bool] = True
    audited: ClassVar[bool] = False
    """Whether it is paid from the reward panel, through a release."""

    def __init__(self, context: RewardContext) -> None:
        pass

    def guide(self, scheduler: Scheduler, trial: Trial) -> Scheduler:
        """The scheduler that the loop asks. A reward that tries updates out wraps the user's."""
        return scheduler

    def before(self, batch: Batch) -> None:
        """Called before the model trains on `batch`."""

    @abstractmethod
    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        """Called after the model has trained on `batch`."""

    def pay(self, source: int, measured: NDArray[np.float64], final: bool) -> Payment:
        return Payment(float(measured), float(measured))

    def resume(self) -> None:
        """Called once the model and this reward are restored from a checkpoint."""

    def accounting(self) -> dict[str, float] | None:
        """`panel_gain` and `drift`, if this reward claims to measure progress."""
        return None

    def slice_gains(self) -> list[float]:
        """Each source's own gain, if this reward's total is their mean. For the result alone."""
        return []
