"""Features of the input's cells and lines, shared by all sources."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from auditcp.models.compact.facts import CELL_FACTS, GRID_FACTS, LINE_FACTS
from auditcp.models.compact.packing import Tables
from auditcp.models.compact.parts import CellConv, PerSource, Places, Positions

USUAL_SIDE = 12  # Sums over a line are divided by this, and not by its length, so that they count.


class Block(nn.Module):
    """Mixes each cell with its 3×3 window, and each line with its cells and the other lines."""

    def __init__(self, sources: int, channels: int) -> None:
        super().__init__()
        self.conv = CellConv(channels, channels)
        self.out = nn.Linear(channels, channels, bias=False)
        self.film = PerSource(sources, 3, channels, gain=3)
        self.survey = nn.Linear(4 * channels, channels)
        self.tell = nn.Parameter(0.5 * channels**-0.5 * torch.randn(2, channels, channels))

    def forward(
        self, cells: Tensor, lines: Tensor, sources: Tensor, places: Places, neighbours: Tensor
    ) -> tuple[Tensor, Tensor]:
        scale, shift, line_shift = self.film(sources).unbind(1)
        mixed = self.conv(F.layer_norm(cells, cells.shape[1:]), neighbours)
        mixed = mixed + places.spread(lines @ self.tell + shift[:, None, None] / 2)
        active = mixed.relu() * (1 + scale).index_select(0, places.grid)
        sums = places.sums(active, lines) / USUAL_SIDE
        so_far = sums.cumsum(2) / USUAL_SIDE
        surveyed = self.survey(torch.cat([lines, sums, so_far, so_far[:, :, -1:] - so_far], -1))
        return cells + self.out(active), lines + (surveyed + line_shift[:, None, None]).relu()


class Trunk(nn.Module):
    def __init__(self, sources: int, channels: int, blocks: int) -> None:
        super().__init__()
        self.cell = nn.Linear(CELL_FACTS, channels)
        self.line = nn.Linear(LINE_FACTS, channels, bias=False)
        self.grid = nn.Linear(GRID_FACTS, channels, bias=False)
        self.positions = Positions(channels)
        self.blocks = nn.ModuleList(Block(sources, channels) for _ in range(blocks))

    def forward(
        self, facts: Tensor, tables: Tables, sources: Tensor, shapes: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Of cells, [cells, channels], and of lines, [grids, 2, side, channels]."""
        side = tables.line_facts.shape[2]
        places, cells = Places.of(tables.cells, side), self.cell(facts)
        lines = self.line(tables.line_facts.float()) + self.positions(shapes, side)
        lines = lines + self.grid(tables.grid_facts)[:, None, None]
        for block in self.blocks:
            cells, lines = block(cells, lines, sources, places, tables.neighbours)
        return F.layer_norm(cells, cells.shape[1:]), F.layer_norm(lines, lines.shape[3:])
