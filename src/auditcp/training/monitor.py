"""The monitor panel, which gives learning curves and is hidden from schedulers."""

import torch
from torch import Tensor

from auditcp.compute.scorer import Measure


class Monitor:
    """Scores the first model, and `points` evenly spaced later ones that end with the last."""

    def __init__(self, tallies: Measure, steps: int, points: int, device: torch.device) -> None:
        self._tallies = tallies
        self._due = {steps * point // points for point in range(points + 1)}
        self._nothing = torch.empty(0, device=device)

    def measure(self, step: int) -> Tensor:
        return self._tallies() if step in self._due else self._nothing
