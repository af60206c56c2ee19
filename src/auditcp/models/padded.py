"""Networks that work on the whole padded canvas."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from auditcp.data.canvas import CELLS, CLASSES, Examples
from auditcp.models.base import (
    Answer,
    Chunk,
    Model,
    Network,
    Question,
    batch_share,
    batch_totals,
    cross_entropy,
)


def one_hot(grids: Tensor) -> Tensor:
    """[grids, 11, 30, 30], channels last."""
    classes = torch.arange(CLASSES, device=grids.device, dtype=grids.dtype)
    return (grids[..., None] == classes).float().permute(0, 3, 1, 2)


class PaddedNetwork(Network):
    cpu_chunk = 24
    gpu_chunk = 256
    cpu_compile_pairs = 10_000

    def arrange(self, examples: Examples, grids: int, static: bool) -> Iterator[Chunk]:
        totals = batch_totals(examples)
        for start in range(0, examples.size, grids):
            part = examples.take(slice(start, start + grids))
            slots = grids if static else part.size
            yield Chunk.of(part, slots, np.arange(slots * CELLS, dtype=np.int32), (), totals)


class PaddedModel(PaddedNetwork, Model):
    """Subclasses write `forward` alone. They train on all 900 cells, padding included."""

    @abstractmethod
    def forward(self, inputs: Tensor, sources: Tensor) -> Tensor:
        """From canvases [grids, 30, 30] and source ids to logits [grids, 11, 30, 30]."""

    def answer(self, question: Question) -> Answer:
        logits = self(question.inputs, question.sources).float()
        return Answer(logits.permute(0, 2, 3, 1).reshape(-1, CLASSES).log_softmax(-1))

    def loss(self, chunk: Chunk, floored: bool) -> Tensor:
        log_probs = self.answer(chunk.question).log_probs
        losses = cross_entropy(log_probs, chunk.outputs.flatten().long(), floored)
        return batch_share(losses.view(-1, CELLS).mean(1), chunk)
