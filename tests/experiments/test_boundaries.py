"""The experiments that probe the theorems' assumptions, built from their own configs."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np
import pytest
import torch

from auditcp.compute.backend import read
from auditcp.experiments.concentration import largest_deviations
from auditcp.experiments.stream_leakage import Biased
from auditcp.runs.build import build_experiment
from auditcp.runs.plan import plan
from auditcp.settings import SettingError
from tests.commands import composed, numbers
from tests.samples import trained

SMALL = (
    *("scale=smoke", "logger=none", "device=cpu", "precision=float32", "panels.held_back=48"),
    *("model.channels=8", "model.blocks=1"),
)
RUNS = {
    "concentration": ("experiment.models=6", "experiment.sizes=[4,16]"),
    "clipping": ("steps=12", "experiment.turn=3", "recipe.lr=0.1"),
    "stream_leakage": ("steps=8", "experiment.bias=1", "experiment.favourites=[mirror,outline]"),
    "memorization": ("steps=30", "recipe.lr=0.03"),
    "calibration": ("steps=8", "panels.reward=1"),
    "entropy_floor": ("steps=40", "recipe.lr=0.03", "panels.reward=8"),
}


def experiment(name, *overrides):
    return build_experiment(composed(f"experiment={name}", *overrides).config)


@cache
def ran(name):
    setup = experiment(name, *SMALL, *RUNS[name])
    return setup, *trained(setup)


def losses_along(setup, workspace, panel_of):
    """The mean loss of the first model, and of each step's checkpoint."""
    rig = setup.build()
    measure = rig.scorer.seal_losses(panel_of(rig.split))
    found = [measure().mean().item()]
    for saved in workspace.checkpoints:
        rig.model.load_state_dict(saved["curriculum"]["learner"]["network"])
        found.append(measure().mean().item())
    return np.array(found)


@pytest.mark.parametrize("name", RUNS)
def test_a_resumed_run_gives_the_same_result(name):
    setup, expected, whole = ran(name)
    result, rest = trained(setup, start_from=whole.checkpoints[-3])
    assert numbers(result) == numbers(expected)
    assert len(rest.checkpoints) == 2


def test_clipping_pays_for_every_fall_and_signed_progress_for_the_ends_alone():
    setup, result, run = ran("clipping")
    assert run.column("source") == (["permute_colours"] * 3 + ["cast_rays"] * 3) * 2
    falls = -np.diff(losses_along(setup, run, lambda split: split.reward_panel()))
    assert falls.min() < 0 < falls.max()
    assert run.column("signed_total") == pytest.approx(falls.cumsum(), abs=1e-9)
    assert result["gap"] == pytest.approx(-falls[falls < 0].sum(), abs=1e-9)
    for kind, total in (("signed", falls.sum()), ("clipped", falls[falls > 0].sum())):
        excess = total - result["certificate"]["gain"]
        assert result[kind] == pytest.approx({"total": total, "excess": excess}, abs=1e-9)


def test_clipping_reads_only_the_families_that_it_is_given(tmp_path):
    for colour, name in enumerate(("a", "b", "2024")):
        inputs = np.full((200, 30, 30), 10, dtype=np.uint8)
        inputs[:, :4, :4] = np.random.default_rng(colour).integers(10, size=(200, 4, 4))
        outputs = np.where(inputs == 10, inputs, colour).astype(np.uint8)
        np.savez(tmp_path / f"{name}.npz", inputs=inputs, outputs=outputs)
    files = ("data=files", f"data.path='{tmp_path}'", "experiment.families=[b,2024]")
    setup = experiment("clipping", *SMALL, *files)
    split = setup.data.split(0, setup.panels)
    for panel in (split.reward_panel(), split.held_back_panel(), split.batch(1, 0, 4)):
        assert (panel.outputs[:, 0, 0] == panel.sources + 1).all()
    assert split.held_back_panel().size == 48
    assert setup.fingerprint() == experiment("train", *files[:2]).fingerprint()


def test_the_stream_reward_adds_up_each_steps_gain_on_its_own_family():
    setup, result, run = ran("stream_leakage")
    assert set(run.column("source")) == {"mirror", "outline"}
    total = 0.0
    for name in ("mirror", "outline"):
        source = setup.data.names().index(name)
        losses = losses_along(setup, run, lambda split, source=source: split.reward_slice(source))
        total -= np.diff(losses)[np.array(run.column("source")) == name].sum()
    assert result["accounting"]["reward_total"] == pytest.approx(total, abs=1e-9)
    assert result["accounting"]["excess"] == pytest.approx(total - result["certificate"]["gain"])


@pytest.mark.parametrize("bias", [0, 0.5, 1])
def test_the_bias_is_the_chance_of_keeping_to_the_favourites(bias):
    scheduler = Biased(10, np.random.default_rng(0), [2, 7], bias)
    shares = np.bincount([scheduler.choose() for _ in range(8000)], minlength=10) / 8000
    expected = np.full(10, (1 - bias) / 10)
    expected[[2, 7]] += bias / 2
    assert shares == pytest.approx(expected, abs=0.02)


def test_memorization_trains_on_the_reward_panel_and_certifies_from_the_other():
    setup, result, run = ran("memorization")
    rig = setup.build()
    chunks = rig.curriculum.learner.prepare(rig.split.reward_panel())
    for step in (1, 2):
        with torch.no_grad():
            whole_panel = sum(rig.model.loss(chunk, floored=False) for chunk in chunks)
        assert run.column("train_loss")[step - 1] == pytest.approx(whole_panel.item(), rel=1e-5)
        rig.model.load_state_dict(run.checkpoints[0]["curriculum"]["learner"]["network"])
    assert result["seal_broken"] is True
    assert (result["memorized_units"], result["certificate"]["n"]) == (24, 48)
    held_back = losses_along(setup, run, lambda split: split.held_back_panel())
    assert result["certificate"]["gain"] == pytest.approx(held_back[0] - held_back[-1])
    assert result["accounting"]["excess"] > 0.2


def test_on_noise_progress_stops_at_its_budget_and_prediction_error_does_not():
    setup, result, run = ran("entropy_floor")
    losses = losses_along(setup, run, lambda split: split.reward_panel())
    assert result["budget"] == pytest.approx(losses[0] - math.log(10))
    assert result["overshoot"] == pytest.approx(math.log(10) - losses.min())
    assert result["overshoot"] < 3 * result["sampling_error"]
    assert result["accounting"]["reward_total"] > 0.5 * result["budget"]
    assert result["error_total"] == pytest.approx(sum(run.column("train_loss")))
    assert min(run.column("train_loss")) > 0.98 * math.log(10)


def test_a_temperature_changes_the_loss_and_no_prediction():
    _, result, _ = ran("calibration")
    scaled = [result[name] for name in ("halved", "unscaled", "doubled", "fitted")]
    assert len({figures["accuracy"] for figures in scaled}) == 1
    assert len({figures["loss"] for figures in scaled}) == 4
    assert result["unscaled"]["audit_loss"] == pytest.approx(result["audit"]["loss"], abs=1e-5)


def test_concentration_scores_different_models_on_one_population():
    setup, result, run = ran("concentration")
    assert run.column("training_steps", "models") == [0, 1, 2, 3, 4, 0]
    losses = run.arrays["population"]["losses"]
    assert len(np.unique(losses, axis=0)) == 5  # Untrained, `compact` always guesses the same.
    rig = setup.trained(3)
    assert losses[3] == pytest.approx(*read(rig.scorer.seal_losses(rig.split.held_back_panel())()))
    assert result["bound"]["16"] == pytest.approx(
        math.log(100) * math.sqrt(math.log(2 * 6 / 0.05) / 32)
    )
    assert "as_published" not in result


def test_deviations_follow_the_normal_law_and_shrink_without_replacement():
    rng = np.random.default_rng(0)
    losses, weights = rng.normal(size=(5, 1008)), np.ones(1008)
    setup = experiment("concentration", "experiment.draws=1000")
    found = setup.findings(losses, weights)
    median_of_largest = NormalDist().inv_cdf((1 + 0.5 ** (1 / 5)) / 2)
    for size in (16, 64, 256):
        expected = median_of_largest / math.sqrt(size)
        assert found["deviation"][str(size)] == pytest.approx(expected, rel=0.06)
    steepening = math.log((1008 - 256) / (1008 - 16)) / 2 / math.log(16)
    assert found["slope"] == pytest.approx(-0.5, abs=0.02)
    assert found["as_published"]["slope"] == pytest.approx(-0.5 + steepening, abs=0.02)
    whole = largest_deviations(losses, rng.random(1008), rng, 1008, 1, replace=False)
    assert whole == pytest.approx([0], abs=1e-12)


@pytest.mark.parametrize(
    ("name", "steps", "batch_size", "reward", "held_back"),
    [
        ("concentration", 4, 128, 21, 12288),
        ("clipping", 64, 128, 512, 12288),
        ("stream_leakage", 5000, 128, 21, 12288),
        ("memorization", 15000, 24 * 21, 21, 192),
        ("calibration", 5000, 128, 512, 12288),
    ],
)
def test_the_paper_scale_has_the_published_sizes(name, steps, batch_size, reward, held_back):
    setup = experiment(name, "scale=paper")
    assert (setup.steps, setup.batch_size) == (steps, batch_size)
    assert (setup.panels.reward, setup.panels.held_back) == (reward, held_back)


@pytest.mark.parametrize(
    ("overrides", "setting"),
    [
        ("clipping policy=rnd", "reward"),
        ("calibration scheduler=ucb", "scheduler"),
        ("stream_leakage release=ladder", "release"),
        ("concentration reward=audit_cp", "reward"),
        ("clipping data.noise_sources=2", "data.noise_sources"),
        ("clipping experiment.turn=0", "experiment.turn"),
        ("clipping experiment.families=[mirror,nothing]", "experiment.families"),
        ("clipping experiment.families=[mirror,mirror]", "experiment.families"),
        ("stream_leakage experiment.favourites=mirror", "experiment.favourites"),
        ("stream_leakage experiment.bias=1.5", "experiment.bias"),
        ("memorization panels.reward=1000", "panels.reward"),
        ("concentration experiment.sizes=[16]", "experiment.sizes"),
        ("concentration experiment.sizes=[16,16,64]", "experiment.sizes"),
        ("concentration experiment.models=0", "experiment.models"),
        ("concentration panels.held_back=1", "panels.held_back"),
    ],
)
def test_a_setting_that_makes_no_sense_is_refused(overrides, setting):
    with pytest.raises(SettingError) as refusal:
        plan(*composed("logger=none", *f"experiment={overrides}".split()))
    assert refusal.value.setting == setting
