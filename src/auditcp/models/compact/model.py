"""Puts the parts together, and says what they are trained on."""

from collections.abc import Iterator

import torch
from torch import Tensor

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
from auditcp.models.compact.decoder import Decoder
from auditcp.models.compact.packing import Tables, pack
from auditcp.models.compact.parts import Places
from auditcp.models.compact.pointers import Pointers
from auditcp.models.compact.shape import ShapeHead, log_reaches
from auditcp.models.compact.trunk import Trunk
from auditcp.settings import whole

SHAPE_WEIGHT = 0.15


class Compact(Model):
    cpu_chunk = 32
    gpu_chunk = 1024
    cpu_compile_pairs = float("inf")

    def __init__(self, sources: int, channels: int = 24, blocks: int = 1) -> None:
        super().__init__()
        whole("channels", channels, 1, 4096)
        self.trunk = Trunk(sources, channels, whole("blocks", blocks, 1, 256))
        self.pointers = Pointers(sources, channels)
        self.decoder = Decoder(sources, channels)
        self.shape = ShapeHead(sources, channels)

    def arrange(self, examples: Examples, grids: int, static: bool) -> Iterator[Chunk]:
        return pack(examples, grids, static)

    def forward(self, question: Question) -> tuple[Tensor, Tensor]:
        """Log-probabilities of colours, [cells, 10], and of height and width, [grids, 2, 30]."""
        tables, shapes = Tables(*question.tables), grid_shapes(question.inputs)
        facts = tables.cell_facts.float()
        cells, lines = self.trunk(facts, tables, question.sources, shapes)
        # Rounding the votes would shift a source's cells alike, and so blur its reward.
        with torch.autocast(facts.device.type, enabled=False):
            cells, lines = cells.float(), lines.float()
            pointed = self.pointers(question, lines, shapes)
            colours = self.decoder(question, facts, cells, lines, pointed, shapes)
            return colours, self.shape(tables, lines, question.sources)

    def answer(self, question: Question) -> Answer:
        colours, lengths = self(question)
        content = Places.of(question.cells, SIDE).spread(log_reaches(lengths)[..., None])
        padding = (-content.expm1()).log()
        return Answer(torch.cat([colours + content, padding], dim=1), lengths.argmax(-1) + 1)

    def after_step(self) -> None:
        self.decoder.frequencies.estimate()

    def loss(self, chunk: Chunk, floored: bool) -> Tensor:
        colours, lengths = self(chunk.question)
        self.decoder.frequencies.count(chunk.outputs, chunk.question.sources)
        targets, shapes = chunk.targets(), grid_shapes(chunk.outputs)
        per_cell = cross_entropy(colours, targets.clamp(max=COLOURS - 1), floored)
        # Never floored: a new shape starts so unlikely that a floored loss has no gradient.
        per_side = cross_entropy(lengths, (shapes - 1).clamp(min=0), False)
        # Audit loss weighs all grids alike, and the paper's loss all cells. Each gets half.
        areas = shapes.prod(1).clamp(min=1)
        weights = (1 / (areas * chunk.totals[0]) + 1 / chunk.totals[1]) / 2
        weights = weights.index_select(0, chunk.question.cells // CELLS) * (targets != PAD)
        colour_loss = (per_cell * weights).sum()
        return colour_loss + SHAPE_WEIGHT * batch_share(per_side.sum(1), chunk)
