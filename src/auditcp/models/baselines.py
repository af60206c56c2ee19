"""Predictors with no network. A model earns its keep only beyond them."""

import numpy as np
import torch
from numpy.typing import NDArray

from auditcp.data.canvas import CELLS, CLASSES, COLOURS, PAD, Grids, Pairs
from auditcp.models.base import Answer, Question

FIT_PAIRS = 512
EM_ROUNDS = 50


def copy_input(question: Question) -> Answer:
    beneath = question.inputs.flatten()[question.cells].long()
    return Answer(torch.eye(CLASSES).log()[beneath])


def _histograms(grids: Grids) -> NDArray[np.float64]:
    keys = np.arange(len(grids))[:, None, None] * CLASSES + grids
    counts = np.bincount(keys.ravel(), minlength=len(grids) * CLASSES).reshape(-1, CLASSES)
    return counts[:, :COLOURS] / counts[:, :COLOURS].sum(axis=1, keepdims=True)


class FrequencyTable:
    """One family's lookup table.

    A cell's colour is a mixture of the input cell, the input's histogram and the family's colour
    frequencies, multiplied by how often its position is content. The weights and that frequency
    are fitted twice: inside the input's rectangle, and outside it.
    """

    def __init__(self, pairs: Pairs) -> None:
        content = pairs.outputs != PAD
        sides = np.stack([pairs.inputs != PAD, pairs.inputs == PAD])
        self.content_rate = ((sides & content).sum(axis=1) + 0.5) / (sides.sum(axis=1) + 1)
        beneath, colour = pairs.inputs[content], pairs.outputs[content]
        self.frequencies = (np.bincount(colour, minlength=COLOURS) + 1) / (len(colour) + COLOURS)

        # Cells alike in these four ways have the same likelihoods, so each kind is fitted once.
        ways = (np.flatnonzero(content) // CELLS, colour, beneath == colour, beneath == PAD)
        extents = (pairs.size, COLOURS, 2, 2)
        counts = np.bincount(np.ravel_multi_index(ways, extents))
        kinds = np.flatnonzero(counts)
        grid, colours, copied, outside = np.unravel_index(kinds, extents)
        likelihoods = np.stack(
            [copied, _histograms(pairs.inputs)[grid, colours], self.frequencies[colours]], axis=1
        )
        self.weights = np.stack(
            [
                _fit_mixture(likelihoods[outside == side], counts[kinds][outside == side], allowed)
                for side, allowed in enumerate(([1.0, 1.0, 1.0], [0.0, 1.0, 1.0]))
            ]
        )

    def __call__(self, question: Question) -> Answer:
        inputs, cells = question.inputs.numpy(), question.cells.numpy()
        # A cell's mixture depends only on its grid and the class beneath it.
        copy, own, family = self.weights[(np.arange(CLASSES) == PAD).astype(int)].T[..., None]
        mixtures = (
            copy * np.eye(CLASSES, COLOURS)
            + own * _histograms(inputs)[:, None]
            + family * self.frequencies
        )
        beneath = inputs.ravel()[cells]
        rate = self.content_rate.reshape(2, CELLS, 1)[(beneath == PAD).astype(int), cells % CELLS]
        probabilities = np.hstack([rate * mixtures[cells // CELLS, beneath], 1 - rate])
        return Answer(torch.from_numpy(probabilities).float().log())


def _fit_mixture(
    likelihoods: NDArray[np.float64], counts: NDArray[np.int64], allowed: list[float]
) -> NDArray[np.float64]:
    """Expectation-maximisation, with one imagined cell for each allowed component."""
    prior = np.array(allowed)
    weights = prior / prior.sum()
    for _ in range(EM_ROUNDS):
        credit = weights * ((counts / (likelihoods @ weights)) @ likelihoods) + prior
        weights = credit / credit.sum()
    return weights
