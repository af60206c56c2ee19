"""Layers on cell lists, and weights that belong to one source."""

from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from auditcp.data.canvas import CELLS, SIDE


class PerSource(nn.Module):
    """Zero at first. A source is seldom trained on, so `gain` lengthens the steps that it gets."""

    def __init__(self, sources: int, *shape: int, gain: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(sources, torch.Size(shape).numel()))
        self.shape, self.gain = shape, gain

    def forward(self, sources: Tensor) -> Tensor:
        return self.gain * self.weight.index_select(0, sources).view(-1, *self.shape)


class Places(NamedTuple):
    """The grid of each of some cells, and its row and column among all grids' lines."""

    grid: Tensor
    row: Tensor
    column: Tensor

    @classmethod
    def of(cls, cells: Tensor, side: int) -> "Places":
        grid = cells // CELLS
        first = 2 * side * grid
        return cls(grid, first + cells % CELLS // SIDE, first + side + cells % SIDE)

    def spread(self, lines: Tensor) -> Tensor:
        """[grids, 2, side, channels] to [cells, channels]: the cell's row plus its column."""
        flat = lines.flatten(0, 2)
        return flat.index_select(0, self.row) + flat.index_select(0, self.column)

    def sums(self, features: Tensor, lines: Tensor) -> Tensor:
        """Of each line, in the shape of `lines`."""
        features = features.float()
        sums = features.new_zeros(lines.flatten(0, 2).shape)
        sums.index_add_(0, self.row, features).index_add_(0, self.column, features)
        return sums.view(lines.shape)


class Positions(nn.Module):
    """Embeds each line's distance from both edges of the input."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.from_start = nn.Parameter(0.1 * torch.randn(2, SIDE, channels))
        self.from_end = nn.Parameter(0.1 * torch.randn(4 * SIDE, channels))

    def forward(self, shapes: Tensor, side: int) -> Tensor:
        first = torch.arange(SIDE - 1, 4 * SIDE - 1, 2 * SIDE, device=shapes.device)
        distances = (first + shapes)[..., None] - torch.arange(side, device=shapes.device)
        from_end = self.from_end.index_select(0, distances.flatten()).view(*distances.shape, -1)
        return self.from_start[:, :side] + from_end


def look_up(features: Tensor, indices: Tensor) -> Tensor:
    """Rows of `features`, and zeros for the index one past the end."""
    return F.pad(features, (0, 0, 0, 1)).index_select(0, indices)


def _windows(features: Tensor, neighbours: Tensor) -> Tensor:
    return look_up(features, neighbours.flatten()).view(len(features), -1)


class _Convolve(torch.autograd.Function):
    """Being neighbours is mutual, so the backward pass can gather where autograd would scatter."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, kernel: Tensor, neighbours: Tensor) -> Tensor:
        ctx.save_for_backward(features, kernel, neighbours)
        return _windows(features, neighbours) @ kernel.flatten(0, 1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        features, kernel, neighbours = ctx.saved_tensors
        around = _windows(gradient, neighbours)
        to_features = around @ kernel.flip(0).mT.flatten(0, 1).to(around.dtype)
        to_kernel = (around.T @ features.to(around.dtype)).view(kernel.mT.shape).mT.flip(0)
        return to_features, to_kernel, None


class CellConv(nn.Module):
    """A zero-padded 3×3 convolution of each grid, computed on the cell list."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.kernel = nn.Parameter(torch.randn(9, inputs, outputs) * (9 * inputs) ** -0.5)

    def forward(self, features: Tensor, neighbours: Tensor) -> Tensor:
        return _Convolve.apply(features, self.kernel, neighbours)
