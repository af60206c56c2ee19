import math

import numpy as np
import pytest
import torch

from auditcp.compute.tally import Column, summarise, tallies
from auditcp.data.canvas import Examples
from auditcp.models.base import Answer, bare_chunk
from tests.samples import MODELS


def canvases(*grids):
    padded = np.full((len(grids), 30, 30), 10, dtype=np.uint8)
    for canvas, grid in zip(padded, grids, strict=True):
        canvas[: len(grid), : len(grid[0])] = grid
    return padded


def sure_of(classes, chance):
    log_probs = torch.full((len(classes), 11), (1 - chance) / 10).log()
    return log_probs.scatter(1, torch.as_tensor(classes).long()[:, None], math.log(chance))


EXAMPLES = Examples(canvases([[0, 1]], [[5]]), canvases([[0, 1, 2]], [[5]]), np.zeros(2, int))


def test_figures_worked_out_by_hand():
    chunk = bare_chunk(EXAMPLES)
    answer = Answer(sure_of([0, 1, 7, 5], 0.95), shapes=torch.tensor([[1, 3], [1, 1]]))
    right, floored = -math.log(0.95), -math.log(0.01)
    assert summarise(tallies(answer, chunk).numpy()) == pytest.approx(
        {
            "loss": ((2 * right + floored) / 3 + right) / 2,
            "paper_loss": (3 * right + floored) / 4,
            "accuracy": 3 / 4,
            "active_accuracy": 2 / 3,
            "changed_accuracy": 0,
            "exact_accuracy": 1 / 2,
        }
    )


def test_exact_needs_the_predicted_shape():
    chunk = bare_chunk(EXAMPLES)
    answer = Answer(sure_of([0, 1, 2, 5], 0.9), shapes=torch.tensor([[1, 3], [1, 2]]))
    assert tallies(answer, chunk)[:, Column.EXACT].tolist() == [1, 0]


def test_content_predicted_on_the_padding_costs_exactness_and_no_loss():
    (chunk,) = MODELS["paper_cnn"](1).arrange(EXAMPLES, 2, static=False)
    predicted = canvases([[0, 1, 2]], [[5, 5]]).ravel()
    units = tallies(Answer(sure_of(predicted, 0.9)), chunk)
    assert units[:, Column.EXACT].tolist() == [1, 0]
    assert units[:, Column.LOSS].tolist() == pytest.approx([-math.log(0.9)] * 2)


def test_a_certain_mistake_costs_exactly_the_bound_and_an_empty_accuracy_is_none():
    blank = canvases(np.zeros((29, 23)))
    chunk = bare_chunk(Examples(blank, blank, np.zeros(1, int)))
    figures = summarise(tallies(Answer(sure_of([3] * 29 * 23, 1.0)), chunk).numpy())
    assert figures["loss"] == -math.log(0.01)
    assert figures["active_accuracy"] is None
