"""Temperature scaling of a model's answers for whole canvases, padding included."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor

from auditcp.compute.backend import Backend
from auditcp.data.canvas import CELLS, CLASSES, PAD, Examples
from auditcp.models.base import Model, cross_entropy

BINS = 15
HOTTEST = 16.0
"""The fit looks between this temperature and its inverse."""
BLOCK_GRIDS = 64


class Answers:
    """A model's log-probabilities for every cell of a panel: 40 kB a grid, on the host."""

    def __init__(self, log_probs: Tensor, targets: Tensor) -> None:
        self.log_probs = log_probs.view(-1, CELLS, CLASSES)
        self.targets = targets.view(-1, CELLS)

    @classmethod
    @torch.no_grad()
    def of(cls, model: Model, backend: Backend, panel: Examples) -> "Answers":
        every_cell = panel._replace(outputs=np.zeros_like(panel.outputs))
        chunks = model.arrange(every_cell, backend.chunk_size(model, panel.size), static=False)
        model.eval()
        parts = [model.answer(backend.send(chunk).question).log_probs.cpu() for chunk in chunks]
        return cls(torch.cat(parts), torch.from_numpy(panel.outputs))

    def loss(self, temperature: float) -> float:
        """The mean floored loss over all cells."""
        total = sum(
            cross_entropy(log_probs, targets, floored=True).double().sum().item()
            for log_probs, targets in self._scaled(temperature)
        )
        return total / self.targets.numel()

    def best_temperature(self) -> float:
        reach = math.log(HOTTEST)
        fit = minimize_scalar(
            lambda power: self.loss(math.exp(power)),
            bounds=(-reach, reach),
            options={"xatol": 1e-3},
        )
        return math.exp(fit.x)

    def figures(self, temperature: float) -> dict[str, float]:
        """All count padding, but for `audit_loss`."""
        overconfidence = torch.zeros(BINS, dtype=torch.float64)
        right_cells = audit_loss = 0.0
        for log_probs, targets in self._scaled(temperature):
            top, predicted = log_probs.max(-1)
            confidence, right = top.exp().double(), (predicted == targets).double()
            bins = (confidence * BINS).ceil().long() - 1
            overconfidence.index_add_(0, bins.flatten(), (confidence - right).flatten())
            right_cells += right.sum().item()
            content = targets != PAD
            losses = cross_entropy(log_probs, targets, floored=True).double() * content
            audit_loss += (losses.sum(1) / content.sum(1)).sum().item()
        return {
            "loss": self.loss(temperature),
            "ece": overconfidence.abs().sum().item() / self.targets.numel(),
            "accuracy": right_cells / self.targets.numel(),
            "audit_loss": audit_loss / len(self.targets),
        }

    def _scaled(self, temperature: float) -> Iterator[tuple[Tensor, Tensor]]:
        blocks = self.log_probs.split(BLOCK_GRIDS), self.targets.split(BLOCK_GRIDS)
        for log_probs, targets in zip(*blocks, strict=True):
            yield (log_probs / temperature).log_softmax(-1), targets.long()
