"""A user's panel and loss function, as the ledgers need them."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from auditcp.audit.loss import MAX_LOSS, Losses, checked
from auditcp.audit.releases import Changes, Release
from auditcp.compute.randomness import seeded_torch
from auditcp.seeds import random_stream
from auditcp.settings import SettingError


class SealedPanel:
    """Calling it gives the current model's capped losses, and changes nothing."""

    def __init__(
        self, name: str, model: nn.Module, losses: Callable[[], Tensor | ArrayLike], max_loss: float
    ) -> None:
        self._name = name
        self._model = model
        self._losses = losses
        self._max_loss = max_loss
        self._units: int | None = None

    def __call__(self) -> Losses:
        # With one seed throughout, even a shuffling loader keeps each unit in its place.
        with _evaluating(self._model), seeded_torch(random_stream(0, "scoring", self._name)):
            given = self._losses()
        values = given.detach().cpu().double().numpy() if isinstance(given, Tensor) else given
        try:
            losses = checked(np.minimum(np.asarray(values, float), self._max_loss), self._max_loss)
        except ValueError as error:
            raise SettingError("losses", f"on {self._name}, {error}") from None
        if self._units not in (None, len(losses)):
            found = f"gave {len(losses):,} losses on {self._name}, and {self._units:,} before"
            raise SettingError("losses", found)
        self._units = len(losses)
        return losses


@contextmanager
def _evaluating(model: nn.Module) -> Iterator[None]:
    """In training mode, batch normalisation would learn from the panel."""
    modes = [(module, module.training) for module in model.modules()]
    model.eval()
    try:
        with torch.no_grad():
            yield
    finally:
        for module, mode in modes:
            module.training = mode


def ledger_unit(max_loss: float) -> float:
    """Ledgers take losses up to `MAX_LOSS`. Dividing by a power of two rounds nothing."""
    return 2.0 ** math.frexp(max_loss / MAX_LOSS)[1]


class InUserUnits(Release):
    """Lets a release's thresholds be in units of the user's loss."""

    state = ("release",)

    def __init__(self, release: Release, unit: float) -> None:
        super().__init__(release.rng)
        self.release = release
        self.unit = unit

    def level(self, changes: Changes, final: bool) -> float:
        return self.release.level(np.asarray(changes) * self.unit, final) / self.unit
