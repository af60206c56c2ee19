"""Attention that lets an output cell read the colour of any input cell."""

import torch
from torch import Tensor, nn

from auditcp.data.canvas import CELLS, COLOURS, SIDE
from auditcp.models.base import Question
from auditcp.models.compact.packing import Tables
from auditcp.models.compact.parts import PerSource
from auditcp.models.compact.routes import GEOMETRIC, ROUTES, SELECTIONS

HEADS = 3
"""The last reads the input transposed."""


class Pointers(nn.Module):
    """Each output row attends to input rows, and each column to columns."""

    paces: Tensor

    def __init__(self, sources: int, channels: int) -> None:
        super().__init__()
        self.routes = PerSource(sources, HEADS, 2, 1, ROUTES, gain=24)
        # Many selections agree on a line, and their votes add up.
        paces = torch.tensor([1.0] * GEOMETRIC + [0.6] * SELECTIONS)
        self.register_buffer("paces", paces, persistent=False)
        self.queries = PerSource(sources, HEADS, 2, channels, 1, gain=2)

    def forward(self, question: Question, lines: Tensor, shapes: Tensor) -> Tensor:
        """How much of each colour each head finds for each cell asked, [cells, HEADS, 10]."""
        side, device = lines.shape[2], lines.device
        routes = _by_head(Tables(*question.tables).routes).long()
        weights = (self.routes(question.sources) * self.paces).expand(routes.shape)
        votes = weights.new_zeros(*routes.shape[:-1], side + 1).scatter_add_(-1, routes, weights)
        outside = torch.arange(side, device=device) >= _by_head(shapes)[..., None]
        appeal = (_by_head(lines) @ self.queries(question.sources))[..., 0] - 1e4 * outside
        rows, columns = (votes[..., :side] + appeal[..., None, :]).softmax(-1).unbind(2)

        grids = question.inputs[:, :side, :side]
        views = torch.stack([*[grids] * (HEADS - 1), grids.mT], dim=1)
        palette = torch.arange(COLOURS, device=device)
        colours = (views[:, :, :, None] == palette.byte()[:, None]).byte().float()
        by_row = (rows @ colours.flatten(3)).view(-1, HEADS, side * COLOURS, side)
        found = by_row @ columns.mT  # [grids, HEADS, rows * COLOURS, columns]

        cells, head_size = question.cells, side * COLOURS * side
        first = cells // CELLS * HEADS * head_size + cells % CELLS // SIDE * COLOURS * side
        offsets = torch.arange(HEADS, device=device)[:, None] * head_size + palette * side
        wanted = (first + cells % SIDE)[:, None] + offsets.flatten()
        return found.flatten().gather(0, wanted.flatten()).view(-1, HEADS, COLOURS)


def _by_head(by_axis: Tensor) -> Tensor:
    """[grids, 2, …] to [grids, HEADS, 2, …]."""
    return torch.stack([*[by_axis] * (HEADS - 1), by_axis.flip(1)], dim=1)
