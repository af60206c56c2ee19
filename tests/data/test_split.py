import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from auditcp.data.builtin import Builtin
from auditcp.data.canvas import Pairs
from auditcp.data.files import Files
from auditcp.data.split import PanelSizes
from tests.samples import random_grids

SIZES = PanelSizes(reward=2, slice=4, monitor=3, held_back=30)


def keys(grids):
    return [grid.tobytes() for grid in grids]


def roles(split, trained):
    streams = [source.stream(0, trained).inputs for source in split.sources[: split.families]]
    slices = [split.reward_slice(source).inputs for source in range(split.families)]
    return {
        "train": keys(np.concatenate(streams)),
        "reward": keys(np.concatenate(slices)),
        "monitor": keys(split.monitor_panel().inputs),
        "held_back": keys(split.held_back_panel().inputs),
    }


@pytest.fixture(scope="module")
def pools(tmp_path_factory):
    """Three families that draw their 300 inputs from the same 150, with conflicting outputs."""
    folder, rng = tmp_path_factory.mktemp("pools"), np.random.default_rng(0)
    inputs = random_grids(rng, 150)
    for name in "abc":
        pairs = Pairs(inputs[rng.integers(150, size=300)], random_grids(rng, 300))
        np.savez(folder / name, **pairs._asdict())
    return Files(str(folder), noise_sources=1)


@pytest.mark.parametrize("seed", range(3))
def test_an_input_of_a_pool_has_one_role_and_counts_once_in_a_panel(pools, seed):
    found = roles(pools.split(seed, SIZES), trained=300)
    for first, second in itertools.combinations(found.values(), 2):
        assert set(first).isdisjoint(second)
    assert [len(set(found[role])) for role in ("reward", "monitor", "held_back")] == [12, 9, 30]


def test_generated_roles_come_from_independent_streams():
    found = roles(Builtin(0).split(0, SIZES), trained=128)
    for first, second in itertools.combinations(found.values(), 2):
        assert set(first).isdisjoint(second)


def test_a_pool_is_gone_through_before_any_pair_comes_again(pools):
    source = pools.split(0, SIZES).sources[0]
    size = len(source.training_rows)
    first, second = (keys(source.stream(start, size).outputs) for start in (0, size))
    assert first != second
    assert (
        sorted(first) == sorted(second) == sorted(keys(source.pairs.outputs[source.training_rows]))
    )


def test_a_unit_with_many_pairs_is_no_likelier_to_be_held_back(tmp_path):
    inputs = random_grids(np.random.default_rng(0), 10)[[*range(10), *[0] * 90]]
    np.savez(tmp_path / "a", inputs=inputs, outputs=inputs)
    data, sizes = Files(str(tmp_path), 0), PanelSizes(1, 1, 1, 1)
    held = [keys(data.split(seed, sizes).held_back_panel().inputs)[0] for seed in range(300)]
    assert 15 <= held.count(inputs[0].tobytes()) <= 50


@given(source=st.integers(0, 3), draw=st.integers(0, 99), size=st.integers(1, 300))
def test_a_batch_is_a_pure_function_of_seed_source_and_draw(pools, source, draw, size):
    used = pools.split(0, SIZES)
    used.batch(source, draw + 7, size)
    batch = used.batch(source, draw, size)
    assert keys(batch.outputs) == keys(pools.split(0, SIZES).batch(source, draw, size).outputs)
    assert batch.sources.tolist() == [source] * size


def test_seeds_sources_and_draws_all_give_fresh_pairs():
    batches = [
        Builtin(2).split(seed, SIZES).batch(source, draw, 100).outputs.tobytes()
        for seed, source, draw in itertools.product((0, 1), (0, 24, 25), (0, 1, 2))
    ]
    assert len(set(batches)) == len(batches)


def test_panels_hold_no_noise_and_do_not_depend_on_it():
    quiet, noisy = (Builtin(count).split(0, SIZES) for count in (0, 8))
    for panel in ("reward_panel", "monitor_panel", "held_back_panel"):
        assert keys(getattr(quiet, panel)().outputs) == keys(getattr(noisy, panel)().outputs)


def test_each_held_back_units_family_is_drawn_at_random(tmp_path):
    for seed, name in enumerate("abc"):
        inputs = random_grids(np.random.default_rng(seed), 100)
        np.savez(tmp_path / name, inputs=inputs, outputs=inputs)
    data = Files(str(tmp_path), 0)
    counts = [(data.split(seed, SIZES).held_back_panel().sources == 0).sum() for seed in range(200)]
    binomial = stats.binom(30, 1 / 3)
    assert np.mean(counts) == pytest.approx(binomial.mean(), rel=0.06)
    assert np.var(counts) == pytest.approx(binomial.var(), rel=0.3)


def test_families_that_share_their_units_divide_them(pools):
    found = roles(pools.split(0, PanelSizes(2, 4, 3, held_back=400)), trained=300)
    assert 30 < len(found["held_back"]) == len(set(found["held_back"])) < 150 / 2
    assert set(found["held_back"]).isdisjoint(found["train"])
