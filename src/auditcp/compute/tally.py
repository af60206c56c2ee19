"""From a model's answers to each unit's loss and counts, and from those to a panel's figures."""

from enum import IntEnum

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from auditcp.audit.loss import MAX_LOSS
from auditcp.data.canvas import CELLS, PAD
from auditcp.models.base import Answer, Chunk, cross_entropy, grid_shapes

Tallies = NDArray[np.float64]
"""[units, Column]"""


class Column(IntEnum):
    LOSS = 0
    EXACT = 1
    CELLS = 2
    ACTIVE = 3
    CHANGED = 4
    RIGHT = 5
    ACTIVE_RIGHT = 6
    CHANGED_RIGHT = 7


def _per_grid(per_cell: list[Tensor], chunk: Chunk) -> Tensor:
    values = torch.stack([value.double() for value in per_cell])
    sums = values.new_zeros(len(values), len(chunk.outputs))
    return sums.index_add_(1, chunk.question.cells.long() // CELLS, values)


def unit_losses(answer: Answer, chunk: Chunk) -> Tensor:
    """The mean floored loss over each target's content cells, in float64."""
    targets = chunk.targets()
    content = targets != PAD
    losses = cross_entropy(answer.log_probs, targets, floored=True)
    total, cells = _per_grid([torch.where(content, losses, 0), content], chunk)
    return (total / cells.clamp(min=1)).clamp(0, MAX_LOSS)  # Rounding can overstep either end.


def tallies(answer: Answer, chunk: Chunk) -> Tensor:
    targets = chunk.targets()
    content = targets != PAD
    changed = targets != chunk.question.inputs.flatten()[chunk.question.cells]
    kinds = [content, content & (targets != 0), content & changed]
    right = answer.log_probs.argmax(-1) == targets
    counts = _per_grid([~right, *kinds, *(kind & right for kind in kinds)], chunk)
    exact = counts[0] == 0
    if answer.shapes is not None:
        exact &= (answer.shapes == grid_shapes(chunk.outputs)).all(1)
    return torch.stack([unit_losses(answer, chunk), exact.double(), *counts[1:]], dim=1)


def summarise(units: Tallies) -> dict[str, float | None]:
    """An accuracy over no cells is None."""
    total = units.sum(axis=0)

    def share(part: Column, of: Column) -> float | None:
        return float(total[part] / total[of]) if total[of] else None

    return {
        "loss": float(units[:, Column.LOSS].mean()),
        "paper_loss": float(np.average(units[:, Column.LOSS], weights=units[:, Column.CELLS])),
        "accuracy": share(Column.RIGHT, Column.CELLS),
        "active_accuracy": share(Column.ACTIVE_RIGHT, Column.ACTIVE),
        "changed_accuracy": share(Column.CHANGED_RIGHT, Column.CHANGED),
        "exact_accuracy": float(units[:, Column.EXACT].mean()),
    }
