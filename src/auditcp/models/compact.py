"""A small model that computes on content cells only, and predicts the output's shape."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from auditcp.data.canvas import CELLS, COLOURS, PAD, SIDE, Examples
from auditcp.models.base import (
    Answer,
    Chunk,
    Model,
    Question,
    batch_share,
    cross_entropy,
    grid_shapes,
)
from auditcp.models.layers import Float32
from auditcp.models.packing import CellConv, Tables, look_up, pack, windows
from auditcp.models.shape import ShapeHead, log_reaches
from auditcp.settings import whole

LINES = 2 * SIDE
SHAPE_WEIGHT = 0.1


class Places(NamedTuple):
    """The grid of each of some cells, and its row and column among all grids' lines."""

    grid: Tensor
    row: Tensor
    column: Tensor

    @classmethod
    def of(cls, cells: Tensor) -> "Places":
        grid = cells // CELLS
        return cls(grid, grid * LINES + cells % CELLS // SIDE, grid * LINES + SIDE + cells % SIDE)

    def spread(self, lines: Tensor) -> Tensor:
        """[grids, 2, 30, channels] to [cells, channels]: the cell's row plus its column."""
        flat = lines.flatten(0, 2)
        return flat.index_select(0, self.row) + flat.index_select(0, self.column)

    def means(self, features: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor]:
        """Of each line, [grids, 2, 30, channels], and of each grid, [grids, channels]."""
        sums = features.new_zeros(len(shapes) * LINES, features.shape[1], dtype=torch.float32)
        for line in (self.row, self.column):
            sums = sums.index_add(0, line, features.float())
        shapes = shapes.clamp(min=1)
        lines = sums.view(len(shapes), 2, SIDE, -1) / shapes.flip(1)[..., None, None]
        return lines, lines[:, 0].sum(1) / shapes[:, :1]


class Positions(nn.Module):
    """Embeds each line's distance from both edges of the input."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.from_start = nn.Parameter(0.1 * torch.randn(2, SIDE, channels))
        self.from_end = nn.Parameter(0.1 * torch.randn(2 * LINES, channels))

    def forward(self, shapes: Tensor) -> Tensor:
        first = torch.arange(SIDE, 2 * LINES, LINES, device=shapes.device) - 1
        distances = (first + shapes)[..., None] - torch.arange(SIDE, device=shapes.device)
        return self.from_start + F.embedding(distances, self.from_end)


class Block(nn.Module):
    """Mixes each cell with its 3×3 window, its row, its column and its grid's context."""

    def __init__(self, channels: int, context: int) -> None:
        super().__init__()
        self.conv = CellConv(channels, channels)
        self.lines = nn.Parameter(0.5 * channels**-0.5 * torch.randn(2, channels, channels))
        self.observe = Float32(nn.Linear(channels + context, context), nn.ReLU())
        self.film = Float32(nn.Linear(context, 2 * channels))
        self.out = nn.Linear(channels, channels, bias=False)

    def forward(
        self, features: Tensor, context: Tensor, places: Places, neighbours: Tensor, shapes: Tensor
    ) -> tuple[Tensor, Tensor]:
        normal = F.layer_norm(features, features.shape[1:])
        lines, whole_grid = places.means(normal, shapes)
        context = context + self.observe(torch.cat([context, whole_grid], dim=1))
        scale, shift = self.film(context).chunk(2, dim=1)
        mixed = self.conv(normal, neighbours) + places.spread(
            lines @ self.lines + shift[:, None, None]
        )
        return features + self.out(mixed.relu() * (1 + scale).index_select(0, places.grid)), context


class Decoder(nn.Module):
    """Predicts each output cell alone, so that the cells asked for cannot affect each other."""

    def __init__(self, channels: int, context: int) -> None:
        super().__init__()
        hidden = 2 * channels
        self.positions = Positions(hidden)
        self.lines = nn.Linear(channels, hidden, bias=False)
        self.cell = nn.Linear(channels, hidden, bias=False)
        self.film = Float32(nn.Linear(context, 2 * hidden))
        self.out = Float32(nn.Linear(hidden, COLOURS + 2))
        self.prior = Float32(nn.Linear(context, COLOURS + 2))

    def forward(
        self,
        asked: Places,
        beneath: Tensor,
        lines: Tensor,
        context: Tensor,
        histograms: Tensor,
        shapes: Tensor,
    ) -> Tensor:
        colours, features = beneath[:, :COLOURS], beneath[:, COLOURS:]
        scale, shift = self.film(context).chunk(2, dim=1)
        lines = self.lines(lines) + self.positions(shapes) + shift[:, None, None]
        hidden = (self.cell(features) + asked.spread(lines)).relu()
        outputs = self.out(hidden * (1 + scale).index_select(0, asked.grid))
        outputs = outputs + self.prior(context).index_select(0, asked.grid)
        logits, copy, common = outputs.split([COLOURS, 1, 1], dim=1)
        commonness = (histograms + 0.002).log().index_select(0, asked.grid)
        return (logits + 2 * copy * colours + common * commonness).log_softmax(-1)


class Compact(Model):
    cpu_chunk = 32
    gpu_chunk = 1024
    cpu_compile_pairs = float("inf")

    def __init__(
        self, sources: int, channels: int = 32, blocks: int = 3, context: int = 64
    ) -> None:
        super().__init__()
        whole("channels", channels, 1, 4096)
        self.source = nn.Embedding(sources, whole("context", context, 1, 4096))
        self.describe = Float32(nn.Linear(COLOURS + 2, context))
        self.stem = nn.Linear(9 * COLOURS, channels)
        self.positions = Positions(channels)
        self.blocks = nn.ModuleList(
            Block(channels, context) for _ in range(whole("blocks", blocks, 1, 256))
        )
        self.decoder = Decoder(channels, context)
        self.shape = ShapeHead(context)

    def arrange(self, examples: Examples, grids: int, static: bool) -> Iterator[Chunk]:
        return pack(examples, grids, static)

    def forward(self, question: Question) -> tuple[Tensor, Tensor]:
        """Log-probabilities of colours, [cells, 10], and of height and width, [grids, 2, 30]."""
        tables = Tables(*question.tables)
        places, shapes = Places.of(tables.cells), grid_shapes(question.inputs)
        palette = torch.arange(COLOURS, device=shapes.device)
        colours = (question.inputs.flatten()[tables.cells, None] == palette).float()
        _, histograms = places.means(colours, shapes)
        context = self.source(question.sources) + self.describe(
            torch.cat([histograms.sqrt(), shapes / SIDE], dim=1)
        )
        features = self.stem(windows(colours, tables.neighbours))
        features = features + places.spread(self.positions(shapes))
        for block in self.blocks:
            features, context = block(features, context, places, tables.neighbours, shapes)
        features = F.layer_norm(features, features.shape[1:])
        context = F.layer_norm(context, context.shape[1:])
        lines, _ = places.means(features, shapes)
        beneath = look_up(
            torch.cat([colours, features], dim=1), tables.listed[question.cells].long()
        )
        asked = Places.of(question.cells)
        return (
            self.decoder(asked, beneath, lines, context, histograms, shapes),
            self.shape(context, shapes),
        )

    def answer(self, question: Question) -> Answer:
        colours, lengths = self(question)
        content = Places.of(question.cells).spread(log_reaches(lengths)[..., None])
        padding = (-content.expm1()).log()
        return Answer(torch.cat([colours + content, padding], dim=1), lengths.argmax(-1) + 1)

    def loss(self, chunk: Chunk, floored: bool) -> Tensor:
        colours, lengths = self(chunk.question)
        targets = chunk.targets()
        per_cell = cross_entropy(colours, targets.clamp(max=COLOURS - 1), floored)
        # Never floored: the shape starts at 1 in 900, where a floored loss has no gradient.
        per_side = cross_entropy(lengths, (grid_shapes(chunk.outputs) - 1).clamp(min=0), False)
        colour_loss = (per_cell * (targets != PAD)).sum() / chunk.totals[1]
        return colour_loss + SHAPE_WEIGHT * batch_share(per_side.sum(1), chunk)
