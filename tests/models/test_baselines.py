import math

import numpy as np
import pytest

from auditcp.compute.tally import summarise, tallies
from auditcp.data.canvas import PAD, Examples, Pairs
from auditcp.models.base import bare_chunk
from auditcp.models.baselines import FrequencyTable, copy_input
from tests.samples import random_examples, random_grids


def figures(answer, pairs):
    chunk = bare_chunk(Examples.of({0: pairs}))
    return summarise(tallies(answer(chunk.question), chunk).numpy())


def test_copying_scores_the_share_of_active_cells_that_stay():
    inputs, outputs, _ = random_examples(0, 20)
    active = (outputs != PAD) & (outputs != 0)
    found = figures(copy_input, Pairs(inputs, outputs))["active_accuracy"]
    assert found == pytest.approx((inputs == outputs)[active].mean())


@pytest.mark.parametrize("kept", [0.0, 0.6, 1.0])
def test_the_table_reaches_the_entropy_of_a_noisy_copy(kept):
    rng = np.random.default_rng(0)
    inputs = random_grids(rng, 800, longest=12)
    redrawn = (rng.random(inputs.shape) > kept) & (inputs != PAD)
    pairs = Pairs(inputs, np.where(redrawn, rng.integers(0, 10, inputs.shape, np.uint8), inputs))
    chances = [kept + (1 - kept) / 10, *[(1 - kept) / 10] * 9]
    entropy = -sum(chance * math.log(chance) for chance in chances if chance)
    found = figures(FrequencyTable(pairs.take(slice(512))), pairs.take(slice(512, None)))
    assert found["paper_loss"] == pytest.approx(entropy, abs=0.03)
