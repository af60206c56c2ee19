"""What a model is asked, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from auditcp.audit.loss import MAX_LOSS
from auditcp.data.canvas import PAD, Examples


class Question(NamedTuple):
    """All that a model sees. `cells` only selects answers, and may change none of them."""

    inputs: Tensor
    """Canvases, [grids, 30, 30]. An all-pad one fills an unused slot."""
    sources: Tensor
    """[grids]"""
    cells: Tensor
    """The output cells asked for, as indices into the flattened [grids, 30, 30]."""
    tables: tuple[Tensor, ...]
    """The model's own tables, made from the inputs."""


class Answer(NamedTuple):
    log_probs: Tensor
    """Over the ten colours and padding, [cells, 11], in float32."""
    shapes: Tensor | None = None
    """The likeliest height and width, [grids, 2]. Without them, all 900 cells are answered."""


class Chunk(NamedTuple):
    """The part of a batch or panel that one pass computes."""

    question: Question
    outputs: Tensor
    totals: Tensor
    """The whole batch's grids and content cells, so that its chunks' losses add up to a mean."""
    size: int
    """How many slots, from the first, hold a pair."""

    @classmethod
    def of(
        cls,
        part: Examples,
        slots: int,
        cells: NDArray[np.integer],
        tables: Sequence[NDArray[np.generic]],
        totals: Tensor,
    ) -> "Chunk":
        def filled(array: NDArray[np.integer], value: int) -> Tensor:
            padded = np.full((slots, *array.shape[1:]), value, dtype=array.dtype)
            padded[: part.size] = array
            return torch.from_numpy(padded)

        question = Question(
            filled(part.inputs, PAD),
            filled(part.sources, 0),
            torch.from_numpy(cells),
            tuple(map(torch.from_numpy, tables)),
        )
        return cls(question, filled(part.outputs, PAD), totals, part.size)

    def tensors(self) -> list[Tensor]:
        return [*self.question[:-1], *self.question.tables, self.outputs, self.totals]

    def map(self, change: Callable[[Tensor], Tensor]) -> "Chunk":
        inputs, sources, cells, *tables, outputs, totals = map(change, self.tensors())
        return Chunk(Question(inputs, sources, cells, tuple(tables)), outputs, totals, self.size)

    def targets(self) -> Tensor:
        """The right class for each cell asked for."""
        return self.outputs.flatten()[self.question.cells].long()


def bare_chunk(examples: Examples) -> Chunk:
    """Asks for the targets' content cells, with no tables."""
    cells = np.flatnonzero(examples.outputs != PAD)
    return Chunk.of(examples, examples.size, cells, (), batch_totals(examples))


def batch_totals(examples: Examples) -> Tensor:
    return torch.tensor([examples.size, np.count_nonzero(examples.outputs != PAD)]).float()


def batch_share(per_grid: Tensor, chunk: Chunk) -> Tensor:
    """This chunk's share of the batch's mean of `per_grid`."""
    used = chunk.outputs[:, 0, 0] != PAD
    return (per_grid * used).sum() / chunk.totals[0]


def grid_shapes(grids: Tensor) -> Tensor:
    """Heights and widths, [grids, 2]."""
    return torch.stack([grids[:, :, 0] != PAD, grids[:, 0] != PAD], dim=1).sum(-1)


def cross_entropy(log_probs: Tensor, targets: Tensor, floored: bool) -> Tensor:
    losses = -log_probs.gather(-1, targets[..., None])[..., 0]
    return losses.clamp(max=MAX_LOSS) if floored else losses


class Network(nn.Module, ABC):
    """A module that says how its data is cut into chunks."""

    cpu_chunk: ClassVar[int]
    """Grids to a chunk on a CPU: few enough for the features to stay in cache."""
    gpu_chunk: ClassVar[int]
    cpu_compile_pairs: ClassVar[float]
    """The number of training pairs from which compiling repays its time on a CPU."""

    @abstractmethod
    def arrange(self, examples: Examples, grids: int, static: bool) -> Iterator[Chunk]:
        """Chunks of at most `grids` pairs, in order; all of the same shape if `static`."""

    def after_step(self) -> None:
        """Called after each update of the weights. It may change buffers, in place."""


class Model(Network):
    """Built as `Model(sources, **settings)`."""

    @abstractmethod
    def answer(self, question: Question) -> Answer: ...

    @abstractmethod
    def loss(self, chunk: Chunk, floored: bool) -> Tensor:
        """This chunk's share of its batch's training loss."""
