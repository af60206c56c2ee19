from functools import cache

import numpy as np
import pytest

from auditcp.data.canvas import shapes
from auditcp.data.families import FAMILIES
from benchmarks.generation import repeat_share
from tests.data import rules
from tests.data.grids import assert_seed_decides, assert_well_formed, unpadded

SAMPLE = 1024
every_family = pytest.mark.parametrize("name", FAMILIES)


@cache
def sample(name):
    return FAMILIES[name](np.random.default_rng(list(name.encode())), SAMPLE)


def reshaped_share(name):
    before, after = (np.array(shapes(grids)) for grids in sample(name))
    return (before != after).any(axis=0).mean()


@every_family
def test_outputs_follow_the_plain_rule(name):
    rule = getattr(rules, name)
    for before, after in zip(*sample(name).take(slice(400)), strict=True):
        assert unpadded(after).tolist() == rule(unpadded(before).tolist())


@every_family
@pytest.mark.parametrize("n", [1, 2, 128, 4096])
def test_canvases_are_well_formed(name, n):
    assert_well_formed(FAMILIES[name](np.random.default_rng(n), n), n)


@every_family
def test_the_generator_alone_decides_the_pairs(name):
    assert_seed_decides(FAMILIES[name])


@every_family
def test_copying_the_input_is_seldom_right(name):
    inputs, outputs = sample(name)
    assert (inputs == outputs).all(axis=(1, 2)).mean() < 0.03


@every_family
def test_no_constant_answer_is_often_right(name):
    outputs = sample(name).outputs.reshape(SAMPLE, -1)
    _, counts = np.unique(outputs.view("V900"), return_counts=True)
    assert counts.max() / SAMPLE < 0.25


@every_family
def test_sizes_vary_up_to_the_canvas(name):
    heights, widths = shapes(sample(name).inputs)
    assert len(set(zip(heights, widths, strict=True))) >= 15
    assert max(np.max(shapes(grids)) for grids in sample(name)) >= 29


@every_family
def test_held_back_inputs_do_not_occur_in_a_short_run(name):
    # The full measurement is `python -m benchmarks.generation repeats`.
    assert repeat_share(FAMILIES[name], seed=0, held_back=4000, training=12_000) <= 0.0005


def test_the_repeat_measure_notices_a_small_input_space():
    def hundred_grids(rng, n):
        return sample("mirror").take(rng.integers(100, size=n))

    share = repeat_share(hundred_grids, seed=0, held_back=2000, training=70)
    assert share == pytest.approx(1 - 0.99**70, abs=0.1)


def test_there_are_24_families_and_nine_change_the_shape():
    assert sorted(map(reshaped_share, FAMILIES)) == [0] * 15 + [1] * 9


def test_the_mean_input_is_large_and_some_fill_the_canvas():
    cells = np.array([np.prod(shapes(sample(name).inputs), axis=0) for name in FAMILIES])
    assert 170 <= cells.mean() <= 200
    assert (cells == 900).mean() > 0.005
