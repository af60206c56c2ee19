import copy
from functools import partial

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from auditcp.audit.releases import OneShot, Rounded
from auditcp.rewards.audit_cp import ClippedCp
from auditcp.rewards.curiosity import Icm, Rnd
from auditcp.rewards.lookahead_cp import LookaheadCp
from auditcp.rewards.simple import PredictionError
from auditcp.rewards.stream_cp import StreamCp
from auditcp.schedulers.fixed import RoundRobin, Uniform
from auditcp.training.recipe import Recipe
from benchmarks.plain import PlainLoop
from tests.samples import MODELS, tiny, trained

padded = partial(tiny, model=MODELS["paper_cnn"], recipe=Recipe(lr=0.01), scheduler=RoundRobin)


def one_hot(grids):
    return F.one_hot(torch.from_numpy(grids).long(), 11).permute(0, 3, 1, 2).float()


def encode(encoder, features):
    for conv in encoder[0], encoder[2], encoder[4]:
        features = F.conv2d(features, conv.weight, conv.bias, padding=1).relu()
    return features.mean((2, 3))


def rnd_losses(network, batch):
    pair = torch.cat([one_hot(batch.inputs), one_hot(batch.outputs)], dim=1)
    error = F.mse_loss(encode(network.predictor, pair), encode(network.target, pair).detach())
    return error, error


def icm_losses(network, batch):
    x, y = (encode(network.encoder, one_hot(grids)) for grids in batch[:2])
    sources = torch.from_numpy(batch.sources)
    inverse = F.cross_entropy(network.inverse_head(torch.cat([x, y], 1)), sources)
    error = F.mse_loss(network.forward_head(torch.cat([x, F.one_hot(sources, 32)], 1)), y.detach())
    return 0.8 * inverse + 0.2 * error, error


@pytest.mark.parametrize(("reward", "losses"), [(Rnd, rnd_losses), (Icm, icm_losses)])
def test_curiosity_pays_its_networks_error_and_then_lowers_it(reward, losses):
    rig = tiny(reward=reward, scheduler=RoundRobin).build()
    network = copy.deepcopy(rig.curriculum.reward.descent.network)
    adam = torch.optim.Adam(network.parameters(), lr=1e-3)
    for source in range(3):
        loss, error = losses(network, rig.split.batch(source, 0, 4))
        assert rig.curriculum.advance().payment.raw == pytest.approx(error.item(), rel=1e-3)
        adam.zero_grad()
        loss.backward()
        adam.step()


def test_prediction_error_is_the_floored_loss_of_all_900_cells_before_the_step():
    rig = padded(reward=PredictionError).build()
    plain = PlainLoop(rig.model, None, torch.device("cpu"))
    for source in range(3):
        expected = plain.cell_losses(rig.split.batch(source, 0, 4))[0].mean().item()
        assert rig.curriculum.advance().payment.raw == pytest.approx(expected, abs=1e-5)


def test_stream_progress_is_one_steps_gain_on_the_source_just_trained():
    rig = padded(reward=StreamCp).build()
    for source in range(3):
        plain = PlainLoop(rig.model, rig.split.reward_slice(source), torch.device("cpu"))
        before, payment = plain.audit(), rig.curriculum.advance().payment
        assert list(payment[:2]) == pytest.approx([before - plain.audit()] * 2, abs=1e-5)


def test_clipped_progress_drops_every_regression():
    setup = partial(tiny, scheduler=RoundRobin, steps=30, recipe=Recipe(lr=0.03))
    signed = np.array(trained(setup())[1].column("reward"))
    result, clipped = trained(setup(reward=ClippedCp))
    assert signed.min() < 0
    assert clipped.column("reward") == signed.clip(min=0).tolist()
    assert result["accounting"]["panel_gain"] == pytest.approx(signed.sum(), abs=1e-9)


@pytest.mark.parametrize("reward", [ClippedCp, StreamCp])
def test_other_panel_rewards_go_through_the_release_too(reward):
    _, run = trained(tiny(reward=reward, release=Rounded, recipe=Recipe(lr=0.02)))
    sixteenths = np.array(run.column("released")) * 16
    assert sixteenths.any()
    assert (sixteenths == sixteenths.round()).all()


def test_lookahead_keeps_the_best_trial_and_leaves_no_trace_of_the_others():
    class Script(Uniform):
        def __init__(self, sources, rng, choices):
            super().__init__(sources, rng)
            self.choose = iter(choices).__next__

    def rewards_of(choices):
        curriculum = tiny(scheduler=partial(Script, choices=choices)).build().curriculum
        return [curriculum.advance().payment.raw for _ in choices]

    curriculum = tiny(reward=LookaheadCp, scheduler=RoundRobin).build().curriculum
    kept = []
    for step in range(3):
        trials = {s: rewards_of([*kept, s])[-1] for s in range(3 * step, 3 * step + 3)}
        outcome = curriculum.advance()
        assert (outcome.source, outcome.payment.raw) == max(trials.items(), key=lambda t: t[1])
        kept.append(outcome.source)
    assert curriculum.stream.draws.sum() == 3
    assert curriculum.reward_total == pytest.approx(curriculum.reward.ledger.gain, abs=1e-9)


def test_lookahead_chooses_by_released_rewards_alone():
    curriculum = tiny(reward=LookaheadCp, scheduler=RoundRobin, release=OneShot).build().curriculum
    assert [curriculum.advance().source for _ in range(5)] == [0, 3, 6, 9, 12]
