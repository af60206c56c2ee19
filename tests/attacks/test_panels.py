import numpy as np
import pytest
from scipy.special import log_softmax, softmax

from auditcp.attacks.feedback import Feedback, OutOfQueries
from auditcp.attacks.panels import GridPanel, LabelPanel
from auditcp.audit.releases import FreshSubsample, Naive

CLASSES = 5


def plain_losses(logits, targets, units, blocks, offsets):
    added = offsets.reshape(len(offsets), -1, CLASSES)[units, blocks].clip(-20, 20)
    right = log_softmax(logits + added, axis=1)[np.arange(len(targets)), targets]
    cells = np.minimum(-right, np.log(100))
    return np.array([cells[units == unit].mean() for unit in range(len(offsets))])


def example(kind, rng):
    """A panel, and its losses by the definition."""
    if kind == "labels":
        labels = rng.integers(CLASSES, size=12)
        cells = np.zeros((12, CLASSES)), labels, np.arange(12), 0
        return LabelPanel(labels, CLASSES), lambda offsets: plain_losses(*cells, offsets)
    sizes = [1, 31, 32, 33, 900, 2, 64]
    units = np.repeat(np.arange(len(sizes)), sizes)
    blocks = np.concatenate([np.sort(rng.integers(kind, size=size)) for size in sizes])
    logits, targets = rng.normal(0, 8, (len(units), CLASSES)), rng.integers(5, size=len(units))
    panel = GridPanel(softmax(logits, axis=1).astype(np.float32), targets, units, blocks, kind)
    return panel, lambda offsets: plain_losses(logits, targets, units, blocks, offsets)


@pytest.mark.parametrize("spread", [0, 1, 30])
@pytest.mark.parametrize("kind", ["labels", 1, 3])
def test_losses_are_the_floored_cross_entropy_of_the_shifted_logits(kind, spread):
    rng = np.random.default_rng(0)
    panel, plain = example(kind, rng)
    offsets = rng.normal(0, spread, panel.shape)
    assert panel.losses(offsets) == pytest.approx(plain(offsets), abs=1e-5)
    one_by_one = [panel.loss(unit, row) for unit, row in enumerate(offsets)]
    assert one_by_one == pytest.approx(plain(offsets), abs=1e-5)


@pytest.mark.parametrize("release", [Naive, FreshSubsample])
@pytest.mark.parametrize("kind", ["labels", 2])
def test_every_way_of_asking_tells_what_a_full_rescoring_would(kind, release):
    rng = np.random.default_rng(1)
    panel, plain = example(kind, rng)
    feedback = Feedback(panel, release(np.random.default_rng(2)), 1000)
    twin = release(np.random.default_rng(2))

    def expected(offsets):
        return pytest.approx(-twin.level(plain(offsets) - plain(0 * offsets), False), abs=1e-5)

    units, width = panel.shape
    standing, rows = rng.normal(size=panel.shape), rng.normal(size=(4, width))
    feedback.stand(standing)
    choose = feedback.menu(rows)
    for _ in range(30):
        unit, trial, choices = rng.integers(units), standing.copy(), rng.integers(4, size=units)
        trial[unit] = rng.normal(size=width)
        assert feedback.probe(unit, trial[unit]) == expected(trial)
        assert feedback.ask(-trial) == expected(-trial)
        assert choose(choices) == expected(rows[choices])
        if rng.random() < 0.5:
            feedback.keep(unit, trial[unit])
            standing = trial


def test_a_query_beyond_the_budget_is_refused():
    panel, _ = example("labels", np.random.default_rng(0))
    feedback = Feedback(panel, Naive(None), 1)
    feedback.ask(np.zeros(panel.shape))
    with pytest.raises(OutOfQueries):
        feedback.probe(0, np.zeros(CLASSES))
