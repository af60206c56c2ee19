import numpy as np
import pytest
import torch
from scipy.special import log_softmax

from auditcp.compute.backend import Backend
from auditcp.compute.scorer import Scorer
from auditcp.experiments.temperature import Answers
from tests.samples import MODELS, random_examples, shaken


def overconfident(by, grids=70):
    """Answers whose targets are drawn from them at temperature `by`."""
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(grids * 900, 11)) / 2
    targets = (logits + rng.gumbel(size=logits.shape)).argmax(1)
    return log_softmax(by * logits, axis=1), targets


@pytest.mark.parametrize("temperature", [0.5, 1.5])
def test_the_fit_finds_the_temperature_that_made_the_targets(temperature):
    answers = Answers(*map(torch.from_numpy, overconfident(temperature)))
    assert answers.best_temperature() == pytest.approx(temperature, rel=0.03)


def test_the_figures_match_their_definitions():
    log_probs, targets = overconfident(6)
    found = Answers(torch.from_numpy(log_probs), torch.from_numpy(targets)).figures(2)
    chances = np.exp(log_softmax(log_probs / 2, axis=1))
    confidence, right = chances.max(1), chances.argmax(1) == targets
    bins = np.digitize(confidence, np.linspace(0, 1, 16), right=True)
    ece = sum(
        np.mean(bins == b) * abs(confidence[bins == b].mean() - right[bins == b].mean())
        for b in np.unique(bins)
    )
    losses = -np.log(np.maximum(chances[np.arange(len(targets)), targets], 0.01))
    assert [found["ece"], found["accuracy"], found["loss"]] == pytest.approx(
        [ece, right.mean(), losses.mean()]
    )


@pytest.mark.parametrize("kind", ["compact", "paper_cnn"])
def test_unscaled_answers_give_the_audits_own_loss(kind):
    model, panel = shaken(MODELS[kind](3)), random_examples(0, 30)
    cpu = Backend(torch.device("cpu"), "float32")
    expected = Scorer(model, cpu).seal_losses(panel)().mean().item()
    assert Answers.of(model, cpu, panel).figures(1)["audit_loss"] == pytest.approx(expected)
