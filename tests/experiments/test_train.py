"""The invariants, on whole runs."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from torch import nn

from auditcp.audit.certificate import Certificate
from auditcp.audit.releases import FreshSubsample, Ladder, Naive, OneShot, Rounded
from auditcp.compute.backend import NonFiniteError
from auditcp.data.builtin import Builtin
from auditcp.data.split import PanelSizes, Split
from auditcp.models.padded import PaddedModel, one_hot
from auditcp.rewards.audit_cp import AuditCp, ClippedCp
from auditcp.rewards.curiosity import Icm, Rnd
from auditcp.rewards.lookahead_cp import LookaheadCp
from auditcp.rewards.simple import NoReward, PredictionError
from auditcp.rewards.stream_cp import StreamCp
from auditcp.schedulers.exp3 import Exp3, Exp3S
from auditcp.schedulers.fixed import Oracle, RoundRobin, Uniform
from auditcp.schedulers.greedy import EpsilonGreedy, Ucb
from auditcp.training.recipe import Recipe
from benchmarks.plain import PlainLoop
from tests.samples import MODELS, MemoryWorkspace, tiny, trained


class Restless(PaddedModel):
    """Would learn from a panel that it saw in training mode, and draws random numbers."""

    def __init__(self, sources):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(11, 11, 1), nn.BatchNorm2d(11), nn.Dropout(0.3))

    def forward(self, inputs, sources):
        return self.layers(one_hot(inputs))


def weights(workspace):
    return workspace.checkpoints[-1]["curriculum"]["learner"]["network"]


def comparable(result):
    return {key: value for key, value in result.items() if key != "timing"}


@pytest.mark.parametrize(
    ("reward", "scheduler", "release", "model"),
    [
        (AuditCp, partial(Exp3, feed="signed", eta=5), Naive, MODELS["compact"]),
        (AuditCp, Exp3S, FreshSubsample, Restless),
        (AuditCp, Ucb, Ladder, MODELS["paper_cnn"]),
        (AuditCp, Exp3, OneShot, MODELS["paper_convgru"]),
        (ClippedCp, EpsilonGreedy, Rounded, MODELS["compact"]),
        (StreamCp, Uniform, FreshSubsample, MODELS["compact"]),
        (LookaheadCp, Exp3, Ladder, Restless),
        (Rnd, Exp3, Naive, MODELS["compact"]),
        (Icm, RoundRobin, Naive, MODELS["compact"]),
    ],
)
def test_a_resumed_run_repeats_the_uninterrupted_one_exactly(reward, scheduler, release, model):
    setup = tiny(reward=reward, scheduler=scheduler, release=release, model=model, batch_size=2)
    expected, whole = trained(setup)
    result, rest = trained(setup, start_from=whole.checkpoints[3])
    assert comparable(result) == comparable(expected)
    for key in ("step", "source", "train_loss", "reward", "released"):
        assert rest.column(key) == whole.column(key)[4:]
    if reward in (AuditCp, LookaheadCp):
        books = result["accounting"]
        assert math.fsum(whole.column("reward")) == pytest.approx(books["panel_gain"], abs=1e-9)
        assert books["reward_total"] == pytest.approx(books["panel_gain"], abs=1e-9)


def test_final_figures_and_the_certificate_come_from_the_held_back_panel():
    setup = tiny(model=MODELS["paper_cnn"])
    result, run = trained(setup)
    rig = setup.build()
    held_back, reward = (
        PlainLoop(rig.model, panel, torch.device("cpu"))
        for panel in (rig.split.held_back_panel(), rig.split.reward_panel())
    )
    first, first_reward = held_back.audit(), reward.audit()
    rig.model.load_state_dict(weights(run))
    last, paid = held_back.audit(), first_reward - reward.audit()
    near = partial(pytest.approx, abs=1e-5)
    assert (result["audit_initial"]["loss"], result["audit"]["loss"]) == near((first, last))
    assert (result["certificate"]["gain"], result["certificate"]["n"]) == near((first - last, 24))
    assert result["accounting"]["reward_total"] == near(paid)
    assert result["accounting"]["excess"] == near(paid - (first - last))


def test_a_large_panel_is_certified_by_family_and_keeps_the_mean_over_units_as_its_gain():
    result, _ = trained(tiny(steps=2, panels=PanelSizes(1, 1, 1, held_back=24 * 64)))
    certificate = Certificate(**result["certificate"])
    assert certificate.sample["families"] == 24
    assert certificate.gain == pytest.approx(
        result["audit_initial"]["loss"] - result["audit"]["loss"]
    )
    assert certificate.hoeffding_lower_bound < certificate.lower_bound <= certificate.gain


@pytest.mark.parametrize(
    ("panel", "scheduler"),
    [
        ("held_back_panel", partial(Exp3, feed="signed", eta=50)),
        ("monitor_panel", partial(Exp3, feed="signed", eta=50)),
        ("reward_panel", Uniform),
    ],
)
def test_no_weight_follows_from_a_panel_except_through_the_scheduler(monkeypatch, panel, scheduler):
    setup = tiny(model=Restless, scheduler=scheduler, curve_points=8)
    before, first = trained(setup)
    monkeypatch.setattr(Split, panel, lambda split: split.batch(5, 99, 30))
    after, second = trained(setup)
    torch.testing.assert_close(weights(first), weights(second), rtol=0, atol=0)
    assert (comparable(before), first.column("loss", "monitor")) != (
        comparable(after),
        second.column("loss", "monitor"),
    )


def test_a_scheduler_is_told_the_number_of_sources_and_released_scalars_only():
    told = []

    class Listener(Uniform):
        def __init__(self, *arguments):
            told.append(arguments)
            super().__init__(*arguments)

        def update(self, *arguments):
            told.append(arguments)

    _, run = trained(tiny(scheduler=Listener, release=OneShot))
    (sources, rng), *updates = told
    assert (sources, type(rng)) == (32, np.random.Generator)
    assert {tuple(map(type, update)) for update in updates} == {(int, float)}
    assert [reward for _, reward in updates] == pytest.approx([0] * 7 + [sum(run.column("reward"))])


def test_shown_examples_come_from_the_training_stream():
    setup = tiny()
    shown = trained(setup)[1].arrays["examples"]
    split = setup.build().split
    for source in range(24):
        assert (shown["outputs"][source] == split.batch(source, 0, 1).outputs[0]).all()
    assert shown["predictions"].shape == (24, 30, 30)


def test_policies_at_one_seed_share_weights_and_panels_and_other_seeds_do_not():
    def start(**changes):
        result, run = trained(tiny(steps=1, **changes))
        return (
            result["audit_initial"],
            result["frequency_baseline"],
            run.column("loss", "monitor")[0],
        )

    assert start() == start(reward=Rnd) == start(reward=NoReward, scheduler=RoundRobin)
    assert all(ours != theirs for ours, theirs in zip(start(), start(seed=1), strict=True))


def test_a_reward_that_is_ignored_does_not_disturb_training():
    runs = [trained(tiny(model=Restless, scheduler=Uniform, reward=r))[1] for r in (NoReward, Icm)]
    assert runs[0].column("train_loss") == runs[1].column("train_loss")


def test_the_noise_share_counts_steps_on_noise():
    setup = tiny(data=Builtin(6), steps=30, batch_size=1, reward=NoReward, scheduler=RoundRobin)
    result, run = trained(setup)
    assert result["noise_share"] == 0.2
    assert "accounting" not in result
    assert run.column("step", "monitor") == [0, 15, 30]
    oracle = replace(setup, scheduler=partial(Oracle, noise_sources=6))
    assert trained(oracle)[0]["noise_share"] == 0


@pytest.mark.parametrize("reward", [AuditCp, PredictionError, NoReward])
def test_a_diverging_run_fails_before_it_pays_or_saves(reward):
    workspace = MemoryWorkspace()
    with pytest.raises(NonFiniteError):
        tiny(reward=reward, scheduler=Uniform, recipe=Recipe(lr=1e30, floored=False)).run(workspace)
    rows = workspace.tables.get("metrics", [])
    assert all(math.isfinite(row["reward"]) for row in rows)
    assert len(workspace.checkpoints) == len(rows) < 8
