"""The facts and routes against plain Python, and what the model learns from them."""

from collections import Counter
from itertools import groupby

import numpy as np
import pytest
import torch

from auditcp.compute.backend import read
from auditcp.compute.tally import summarise
from auditcp.data.builtin import Builtin
from auditcp.data.canvas import PAD
from auditcp.models.compact import Compact
from auditcp.models.compact.facts import KINDS
from auditcp.models.compact.frequencies import Frequencies
from auditcp.models.compact.packing import Tables, pack
from auditcp.models.compact.routes import GEOMETRIC
from auditcp.rewards.simple import NoReward
from auditcp.schedulers.fixed import RoundRobin
from auditcp.training.recipe import Recipe
from tests.samples import random_examples, tiny


def sparse_grids_and_tables(seed):
    examples = random_examples(seed, 5)
    blank = np.random.default_rng(seed).random(examples.inputs.shape) < 0.9
    examples.inputs[blank & (examples.inputs != PAD)] = 7
    (chunk,) = pack(examples, 32, static=False)
    grids = [grid[grid[:, 0] != PAD][:, grid[0] != PAD] for grid in examples.inputs]
    return grids, Tables(*chunk.question.tables)


@pytest.mark.parametrize("seed", range(3))
def test_a_cell_names_its_own_colour_the_next_others_and_the_ranked_ones(seed):
    grids, tables = sparse_grids_and_tables(seed)
    expected = []
    for grid, ranked in zip(grids, tables.ranked.tolist(), strict=False):
        counts = Counter(grid.ravel().tolist())
        order = sorted(counts, key=lambda colour: (-counts[colour], colour))
        assert ranked == [*[*order, PAD, PAD][:3], order[-1]]
        for (row, column), own in np.ndenumerate(grid):
            down, across = grid[:, column], grid[row]
            rays = down[:row][::-1], down[row:], across[:column][::-1], across[column:]
            expected.append([own, *(next((c for c in ray if c != own), PAD) for ray in rays)])
    assert tables.named[:-1].tolist() == expected


@pytest.mark.parametrize("seed", range(3))
def test_routes_flip_crop_and_drop_repeated_lines(seed):
    grids, tables = sparse_grids_and_tables(seed)
    for grid, by_axis in zip(grids, tables.routes.numpy(), strict=False):
        background = np.bincount(grid.ravel()).argmax()
        for lines, routes in zip((grid.tolist(), grid.T.tolist()), by_axis, strict=True):
            followed = [[lines[i] for i in route if i < len(routes)] for route in routes.T]
            busy = [i for i, line in enumerate(lines) if set(line) != {background}]
            assert followed[1] == lines[::-1]
            assert followed[GEOMETRIC + 3] == [line for line in lines if 3 in line]
            assert followed[GEOMETRIC + KINDS + 10] == (busy and lines[busy[0] : busy[-1] + 1])
            assert followed[-1] == [line for line, _ in groupby(lines)]


def test_frequencies_are_trusted_only_beyond_chance():
    rng, shares = np.random.default_rng(0), np.array([0.7, 0.2, 0.1])
    skewed = rng.choice(3, (20, 30, 30), p=shares)
    one_colour_each = np.broadcast_to(rng.integers(10, size=(20, 1, 1)), skewed.shape)
    frequencies = Frequencies(3)
    outputs = torch.tensor(np.concatenate([skewed, one_colour_each]))
    frequencies.count(outputs, torch.arange(2).repeat_interleave(20))
    frequencies.estimate()
    estimates = frequencies.logs.softmax(1).numpy()
    assert estimates[0, :3] == pytest.approx(shares, abs=0.015)
    assert estimates[1:] == pytest.approx(0.1)


@pytest.mark.parametrize(
    "family", ["mirror", "rotate", "upscale", "crop_object", "commonest_colour"]
)
def test_a_non_local_rule_is_learned_with_its_shape(family):
    rig = tiny(
        data=Builtin(noise_sources=0, only=[family]),
        model=Compact,
        reward=NoReward,
        scheduler=RoundRobin,
        recipe=Recipe(lr=0.01, beta1=0.8, beta2=0.99, decay=0.5, clip=1.0, floored=False),
        steps=80,
        batch_size=8,
    ).build()
    for _ in range(80):
        rig.curriculum.advance()
    (units,) = read(rig.scorer.tally_once(rig.split.held_back_panel()))
    assert summarise(units)["exact_accuracy"] > 0.8
