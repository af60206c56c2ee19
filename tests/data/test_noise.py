import numpy as np
import pytest
from scipy import stats

from auditcp.data.builtin import Builtin
from auditcp.data.canvas import PAD, shapes
from auditcp.data.noise import uniform_noise
from auditcp.data.split import PanelSizes
from tests.data.grids import assert_seed_decides, assert_well_formed

SIGNIFICANCE = 1e-3


@pytest.fixture(scope="module")
def pairs():
    return uniform_noise(np.random.default_rng(0), 4096)


def content_of_both(first, second):
    both = (first != PAD) & (second != PAD)
    return first[both], second[both]


@pytest.mark.parametrize("n", [1, 2, 128, 4096])
def test_canvases_are_well_formed(n):
    assert_well_formed(uniform_noise(np.random.default_rng(n), n), n)


def test_the_generator_alone_decides_the_pairs():
    assert_seed_decides(uniform_noise)


def test_the_output_has_the_shape_of_the_input(pairs):
    assert np.array_equal(pairs.inputs == PAD, pairs.outputs == PAD)


def test_sides_run_from_1_to_30(pairs):
    for sides in shapes(pairs.inputs):
        assert set(sides) == set(range(1, 31))


def test_output_colours_are_uniform(pairs):
    counts = np.bincount(pairs.outputs[pairs.outputs != PAD], minlength=10)
    assert stats.chisquare(counts).pvalue > SIGNIFICANCE


@pytest.mark.parametrize(
    "related",
    [
        pytest.param(lambda inputs, outputs: (inputs, outputs), id="input"),
        pytest.param(lambda _, outputs: (outputs[:, :, :-1], outputs[:, :, 1:]), id="left"),
        pytest.param(lambda _, outputs: (outputs[:, :-1], outputs[:, 1:]), id="above"),
        pytest.param(lambda _, outputs: (outputs[:-1], outputs[1:]), id="previous pair"),
    ],
)
def test_an_output_cell_is_independent_of(pairs, related):
    clue, colour = content_of_both(*related(*pairs))
    table = np.bincount(10 * clue + colour, minlength=100).reshape(10, 10)
    assert stats.chi2_contingency(table).pvalue > SIGNIFICANCE


def test_inputs_are_pictures_rather_than_noise(pairs):
    left, right = content_of_both(pairs.inputs[:, :, :-1], pairs.inputs[:, :, 1:])
    assert 0.6 < (left == right).mean() < 0.95


def noise_of(kind):
    split = Builtin(2, kind).split(0, PanelSizes(reward=1, slice=8, monitor=1, held_back=1))
    return split.sources[split.families :]


def test_each_skewed_source_has_its_own_halving_frequencies():
    counts = [
        np.bincount(source.stream(0, 256).outputs.ravel())[:PAD] for source in noise_of("skewed")
    ]
    expected = 2.0 ** np.arange(10) / 1023
    for count in counts:
        assert np.sort(count) / count.sum() == pytest.approx(expected, abs=0.01)
    assert counts[0].argsort().tolist() != counts[1].argsort().tolist()


def test_shuffled_noise_gives_each_real_input_another_real_target():
    for source in noise_of("shuffled"):
        real, shuffled = source.family.stream(120, 21), source.stream(120, 20)
        assert np.array_equal(shuffled.inputs, real.inputs[:-1])
        assert np.array_equal(shuffled.outputs, real.outputs[1:])
        real, shuffled = source.family.panel("reward", 8), source.panel("reward", 8)
        assert np.array_equal(shuffled.inputs, real.inputs)
        assert np.array_equal(shuffled.outputs, real.outputs[[1, 2, 3, 4, 5, 6, 7, 0]])
