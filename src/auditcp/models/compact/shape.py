"""A distribution over the output's height and width."""

import torch
from torch import Tensor, nn

from auditcp.data.canvas import SIDE
from auditcp.models.compact.facts import GRID_FACTS
from auditcp.models.compact.packing import Tables
from auditcp.models.compact.parts import PerSource
from auditcp.models.compact.routes import LENGTHS, SIDE_LENGTHS

SAME_SHAPE = 8.0  # The untrained model's logit for keeping a side's length.


class ShapeHead(nn.Module):
    """Scores each length for itself, for the candidates that equal it, and on a smooth curve."""

    prior: Tensor
    curves: Tensor

    def __init__(self, sources: int, channels: int) -> None:
        super().__init__()
        self.candidates = PerSource(sources, 2, LENGTHS, gain=24)
        self.confidence = PerSource(sources, 1, 1, gain=8)
        self.doubt = PerSource(sources, 1, 1, gain=4)
        self.lengths = PerSource(sources, 2, SIDE, gain=6)
        self.trend = PerSource(sources, 2 * 2, GRID_FACTS + channels, gain=0.4)
        prior = torch.zeros(2, LENGTHS)
        prior[0, 0] = prior[1, SIDE_LENGTHS] = SAME_SHAPE
        self.register_buffer("prior", prior, persistent=False)
        log_length = (torch.arange(1, SIDE + 1) / 8).log()
        self.register_buffer("curves", torch.stack([log_length, log_length**2]), persistent=False)

    def forward(self, tables: Tables, lines: Tensor, sources: Tensor) -> Tensor:
        """Log-probabilities of the lengths 1–30, [grids, 2, 30]."""
        weights = self.candidates(sources) * self.confidence(sources).exp()
        candidates = tables.lengths[:, None].expand(weights.shape)

        def by_length(values: Tensor) -> Tensor:
            sums = values.new_zeros(len(sources), 2, SIDE + 1)
            return sums.scatter_add_(2, candidates, values)[..., 1:]

        # Dozens of candidates may agree, and the sum of their steps would overshoot.
        votes = by_length(weights) / by_length(torch.ones_like(weights)).clamp(min=1)
        prior = by_length(self.prior * (1 - self.doubt(sources)))
        clues = torch.cat([tables.grid_facts, lines[:, :, 0].mean(1)], dim=1)
        trend = (self.trend(sources) @ clues[..., None]).view(-1, 2, 2) @ self.curves
        return (votes + prior + self.lengths(sources) + trend).log_softmax(-1)


def log_reaches(lengths: Tensor) -> Tensor:
    """The log-probability that the grid reaches each row and each column, [grids, 2, 30]."""
    return lengths.flip(-1).logcumsumexp(-1).flip(-1).clamp(max=0)
