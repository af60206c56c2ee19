"""Each output cell's colour, from votes that its source casts on shared clues."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from auditcp.data.canvas import CELLS, COLOURS
from auditcp.models.base import Question
from auditcp.models.compact.facts import CELL_FACTS, KINDS, NAMED
from auditcp.models.compact.packing import TILE, Tables
from auditcp.models.compact.parts import K, PerSource, Places, Positions, look_up
from auditcp.models.compact.pointers import HEADS

VOTES = (COLOURS, NAMED, HEADS, 1)
"""For a colour by its number, by its name, by a pointer's finding it, and by its frequency."""
POINTED = 2 * HEADS + 1


class Decoder(nn.Module):
    """Predicts each output cell alone, so that the cells asked for cannot affect each other."""

    def __init__(self, sources: int, channels: int) -> None:
        super().__init__()
        hidden = 2 * channels
        self.positions = Positions(hidden)
        self.lines = nn.Parameter(0.5 * channels**-0.5 * torch.randn(2, channels, hidden))
        self.shift = PerSource(sources, 1, 1, hidden, gain=K.get("shift", 1.5))
        self.hidden = nn.Linear(channels + POINTED, hidden)
        clues = hidden + CELL_FACTS + POINTED
        self.readout = PerSource(sources, clues, sum(VOTES), gain=1.0)
        self.bias = PerSource(sources, 1, sum(VOTES), gain=K.get("bias", 4.0))
        self.confidence = PerSource(sources, 1, 1, gain=K.get("conf", 4.0))
        paces = torch.full((clues, sum(VOTES)), K.get("read", 1.0))
        paces[:, :COLOURS] *= K.get("abs", 0.5)
        paces[:, -1] *= K.get("freq", 0.3)
        paces[hidden : hidden + KINDS] *= K.get("kinds", 4.0)
        paces[hidden + KINDS : hidden + CELL_FACTS] *= K.get("facts", 1.0)
        paces[-POINTED:] *= K.get("pointed", 4.0)
        self.register_buffer("paces", paces, persistent=False)

    def forward(
        self,
        question: Question,
        facts: Tensor,
        cells: Tensor,
        lines: Tensor,
        pointed: Tensor,
        shapes: Tensor,
    ) -> Tensor:
        tables, side, sources = Tables(*question.tables), lines.shape[2], question.sources
        asked = Places.of(question.cells, side)
        beneath = tables.listed.index_select(0, question.cells).long()
        ranked = tables.ranked.index_select(0, asked.grid)
        named = torch.cat([tables.named.index_select(0, beneath), ranked], dim=1).long()
        # Whether each head finds this cell's colour, or the background, and whether two agree.
        wanted = named[:, None, :: NAMED - 4].expand(-1, HEADS, -1)
        matches = F.pad(pointed, (0, 1)).gather(2, wanted).flatten(1)
        matches = torch.cat([matches, (pointed[:, 0] * pointed[:, 1]).sum(1, keepdim=True)], 1)
        matches = 2 * matches - 1

        by_line = lines @ self.lines + self.positions(shapes, side) + self.shift(sources)
        hidden = self.hidden(torch.cat([look_up(cells, beneath), 2 * matches], dim=1))
        hidden = (hidden + asked.spread(by_line)).relu()
        clues = torch.cat([hidden, look_up(facts, beneath), matches], dim=1)

        confidence = self.confidence(sources).exp()
        tile_grids = asked.grid[::TILE]
        readout = (self.readout(sources) * self.paces * confidence).index_select(0, tile_grids)
        bias = (self.bias(sources) * confidence).index_select(0, tile_grids)
        votes = torch.baddbmm(bias, clues.view(-1, TILE, clues.shape[1]), readout).flatten(0, 1)
        by_number, by_name, by_pointer, by_frequency = votes.split(VOTES, dim=1)
        frequencies = (tables.grid_facts[:, :COLOURS] + 0.03).log().index_select(0, asked.grid)
        logits = by_number + by_frequency * frequencies
        logits = logits + (by_pointer[..., None] * (pointed + 1e-3).sqrt()).sum(1)
        logits = F.pad(logits, (0, 1)).scatter_add(1, named, by_name)[:, :COLOURS]
        return logits.log_softmax(-1)
