from functools import partial

import numpy as np
import pytest
import torch

from auditcp.audit.releases import OneShot, Rounded
from auditcp.data.builtin import Builtin
from auditcp.data.split import PanelSizes
from auditcp.experiments.train import Training
from auditcp.rewards.source_cp import SourceCp
from auditcp.schedulers.fixed import Uniform
from auditcp.schedulers.progress import Progress
from auditcp.training.recipe import Recipe
from benchmarks.plain import PlainLoop
from tests.samples import MODELS, MemoryWorkspace, tiny, trained

FEW = Builtin(noise_sources=1, only=["mirror", "slide"])


class Listening(Uniform):
    def __init__(self, sources, rng):
        super().__init__(sources, rng)
        self.told = np.zeros(sources)

    def update(self, source, reward):
        self.told[source] += reward


def rig_and_slices(**changes):
    """Also a function that scores every slice with the published loop's plain code."""
    rig = tiny(
        data=FEW,
        model=MODELS["paper_cnn"],
        recipe=Recipe(lr=0.01),
        reward=partial(SourceCp, settle_rounds=2),
        scheduler=Listening,
        **changes,
    ).build()
    loops = [PlainLoop(rig.model, rig.split.reward_slice(s), torch.device("cpu")) for s in range(3)]
    return rig, lambda: np.array([loop.audit() for loop in loops])


def test_a_step_pays_its_slice_and_a_settlement_pays_all():
    rig, score = rig_and_slices(steps=8)
    curriculum, first = rig.curriculum, score()
    booked = first.copy()
    for step in range(1, 9):
        source = curriculum.advance().source
        scored = slice(None) if step in (6, 8) else source
        booked[scored] = score()[scored]
        assert curriculum.scheduler.told == pytest.approx((first - booked) / 3, abs=1e-5)
        if step in (6, 8):
            gain = curriculum.reward.accounting()["panel_gain"]
            assert curriculum.reward_total == pytest.approx(gain, abs=1e-9)
            assert gain == pytest.approx((first - score()).mean(), abs=1e-5)
    assert np.abs(first - booked).min() > 1e-3


def test_the_scheduler_is_told_only_what_each_slices_release_allows():
    rig, score = rig_and_slices(release=partial(Rounded, resolution=0.25))
    first = score()
    for _ in range(8):
        rig.curriculum.advance()
    assert rig.curriculum.scheduler.told == pytest.approx(np.round(4 * (first - score())) / 12)
    rig, _ = rig_and_slices(release=OneShot)
    for _ in range(7):
        rig.curriculum.advance()
    assert not rig.curriculum.scheduler.told.any()


def test_family_excess_leaves_out_the_noise_that_dilutes_the_total():
    rig, score = rig_and_slices()
    first, training = score(), Training(rig, started=0)
    training.run(MemoryWorkspace())
    result = training.judge(0.05)
    families = (first - score())[:2].mean() - result["certificate"]["gain"]
    assert result["accounting"]["family_excess"] == pytest.approx(families, abs=1e-5)
    assert result["accounting"]["excess"] != pytest.approx(families, abs=1e-3)


def test_a_run_resumed_between_settlements_ends_the_same():
    setup = tiny(data=FEW, reward=partial(SourceCp, settle_rounds=2), scheduler=Progress, steps=14)
    whole, workspace = trained(setup)
    resumed, _ = trained(setup, workspace.checkpoints[8])
    for key in ("audit", "accounting", "allocation"):
        assert resumed[key] == whole[key]


@pytest.mark.parametrize("noise", ["uniform", "skewed"])
def test_noise_gets_well_under_its_even_share(noise):
    families = ["gravity", "outline", "denoise", "hollow"]
    rig = tiny(
        data=Builtin(noise_sources=4, noise=noise, only=families),
        panels=PanelSizes(reward=1, slice=8, monitor=1, held_back=8),
        reward=SourceCp,
        scheduler=Progress,
        steps=240,
    ).build()
    sources = np.array([rig.curriculum.advance().source for _ in range(240)])
    assert (sources[80:] >= 4).mean() < 0.2
