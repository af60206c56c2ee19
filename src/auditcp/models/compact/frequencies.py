"""Each source's colour frequencies, counted and not learned by descent.

Descent would find them slowly, and to a scheduler skewed noise would look like a rule.
"""

import torch
from torch import Tensor, nn

from auditcp.data.canvas import COLOURS, PAD

MOST_TRUST = 0.99


class Frequencies(nn.Module):
    sums: Tensor
    """Over a source's targets: each colour's share, the shares' squared length, and 1."""
    logs: Tensor
    """[sources, 10]"""

    def __init__(self, sources: int) -> None:
        super().__init__()
        self.register_buffer("sums", torch.zeros(sources, COLOURS + 2, dtype=torch.float64))
        self.register_buffer("logs", torch.zeros(sources, COLOURS))

    def count(self, outputs: Tensor, sources: Tensor) -> None:
        colours = outputs.flatten(1).long()
        ones = self.sums.new_ones(1).expand(colours.shape)
        counts = self.sums.new_zeros(len(colours), PAD + 1).scatter_add_(1, colours, ones)[:, :PAD]
        shares = counts / counts.sum(1, keepdim=True).clamp(min=1)
        totals = (part.sum(1, keepdim=True) for part in (shares.square(), shares))
        self.sums.index_add_(0, sources, torch.cat([shares, *totals], dim=1))

    def estimate(self) -> None:
        """Shrinks towards equal frequencies by twice the share of the gap that chance explains."""
        grids = self.sums[:, -1:].clamp(min=1)
        shares, square = (self.sums[:, :-1] / grids).split(COLOURS, dim=1)
        chance = (square - shares.square().sum(1, keepdim=True)) / (grids - 1).clamp(min=1)
        gap = shares - shares.mean(1, keepdim=True)
        trust = 1 - 2 * chance / gap.square().sum(1, keepdim=True).clamp(min=1e-12)
        self.logs.copy_((COLOURS * gap * trust.clamp(0, MOST_TRUST)).log1p())
