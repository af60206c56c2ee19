"""Each output cell's colour, from votes that its source casts on shared clues."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from auditcp.data.canvas import COLOURS
from auditcp.models.base import Question
from auditcp.models.compact.facts import CELL_FACTS, KINDS, NAMED, RANKS
from auditcp.models.compact.frequencies import Frequencies
from auditcp.models.compact.packing import TILE, Tables
from auditcp.models.compact.parts import PerSource, Places, Positions, look_up
from auditcp.models.compact.pointers import HEADS

VOTES = (COLOURS, NAMED, HEADS, 1)
"""For a colour by its number, its name, a pointer's finding it, and its frequency in the input."""
MATCHES = 2 * HEADS + 1


def _paces(hidden: int) -> Tensor:
    """Adam moves all weights alike, so the few telling clues get longer steps than the rest."""
    clues = [1] * hidden + [16] * KINDS + [1] * (CELL_FACTS - KINDS) + [8] * MATCHES
    votes = [0.5] * COLOURS + [1] * (NAMED + HEADS) + [0.3]
    return torch.outer(torch.tensor(clues), torch.tensor(votes))


def _matches(pointed: Tensor, named: Tensor) -> Tensor:
    """From -1 to 1: each head finds the cell's own colour; the background; two heads agree."""
    own_and_background = named[:, None, :: NAMED - RANKS].expand(-1, HEADS, -1)
    found = F.pad(pointed, (0, 1)).gather(2, own_and_background).flatten(1)
    agreed = (pointed[:, 0] * pointed[:, 1]).sum(1, keepdim=True)
    return 2 * torch.cat([found, agreed], dim=1) - 1


class Decoder(nn.Module):
    """Predicts each output cell alone, so that the cells asked for cannot affect each other."""

    paces: Tensor

    def __init__(self, sources: int, channels: int) -> None:
        super().__init__()
        hidden = 2 * channels
        self.frequencies = Frequencies(sources)
        self.positions = Positions(hidden)
        self.lines = nn.Parameter(0.5 * channels**-0.5 * torch.randn(2, channels, hidden))
        self.shift = PerSource(sources, 1, 1, hidden, gain=1.5)
        self.hidden = nn.Linear(channels + MATCHES, hidden)
        self.register_buffer("paces", _paces(hidden), persistent=False)
        self.readout = PerSource(sources, *self.paces.shape, gain=0.3)
        self.bias = PerSource(sources, 1, sum(VOTES), gain=4)
        # One weight that silences the votes of a source with no rule, and sharpens a right rule's.
        self.confidence = PerSource(sources, 1, 1, gain=8)

    def forward(
        self,
        question: Question,
        facts: Tensor,
        cells: Tensor,
        lines: Tensor,
        pointed: Tensor,
        shapes: Tensor,
    ) -> Tensor:
        """Log-probabilities of colours, [cells asked, 10]."""
        tables, side, sources = Tables(*question.tables), lines.shape[2], question.sources
        asked = Places.of(question.cells, side)
        beneath = tables.listed.index_select(0, question.cells).long()
        ranked = tables.ranked.index_select(0, asked.grid)
        named = torch.cat([tables.named.index_select(0, beneath), ranked], dim=1).long()
        matches = _matches(pointed, named)

        by_line = lines @ self.lines + self.positions(shapes, side) + self.shift(sources)
        hidden = self.hidden(torch.cat([look_up(cells, beneath), 2 * matches], dim=1))
        hidden = (hidden + asked.spread(by_line)).relu()
        clues = torch.cat([hidden, look_up(facts, beneath), matches], dim=1)

        confidence, tile_grids = self.confidence(sources).exp(), asked.grid[::TILE]
        readout = (self.readout(sources) * self.paces * confidence).index_select(0, tile_grids)
        bias = (self.bias(sources) * confidence).index_select(0, tile_grids)
        votes = torch.baddbmm(bias, clues.view(-1, TILE, clues.shape[1]), readout).flatten(0, 1)
        by_number, by_name, by_pointer, by_frequency = votes.split(VOTES, dim=1)

        # The source's usual colours give way as its votes gain confidence.
        usual = self.frequencies.logs.index_select(0, sources) / confidence[:, 0].clamp(min=1) ** 3
        frequent = (tables.grid_facts[:, :COLOURS] + 0.03).log().index_select(0, asked.grid)
        logits = usual.index_select(0, asked.grid) + by_number + by_frequency * frequent
        logits = logits + (by_pointer[..., None] * (pointed + 1e-3).sqrt()).sum(1)
        logits = F.pad(logits, (0, 1)).scatter_add(1, named, by_name)[:, :COLOURS]
        return logits.T.log_softmax(0).T  # A CPU is ten times slower along a short last axis.
