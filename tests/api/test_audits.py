import io
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.data import DataLoader

from auditcp.api import PanelAudit, SourceAudit, certify
from auditcp.audit.releases import FreshSubsample, OneShot, Rounded
from auditcp.schedulers.fixed import RoundRobin
from auditcp.settings import SettingError

MAX_LOSS = 50.0
POINTS = 3 * torch.randn(4, 16, 2, generator=torch.Generator().manual_seed(0))
SLICES = {"a": POINTS[0], "b": POINTS[1, :8]}
PANEL, HELD_BACK, STREAM = torch.cat([*SLICES.values()]), POINTS[2], POINTS[3]
BOTH = pytest.mark.parametrize("kind", [PanelAudit, SourceAudit])


class Learner(nn.Sequential):
    def __init__(self):
        torch.manual_seed(0)
        super().__init__(nn.BatchNorm1d(2), nn.Dropout(0.1), nn.Linear(2, 1))

    def losses(self, points):
        return (self(points)[:, 0] - points.sum(1)) ** 2

    def capped(self, points):
        return self.eval().losses(points).detach().double().clamp(max=MAX_LOSS).numpy()

    def learn(self, source):
        self.train().zero_grad()
        self.losses(STREAM[:8] if source == "a" else STREAM[8:]).mean().backward()
        for parameter in self.parameters():
            parameter.data -= 0.02 * parameter.grad

    def audit(self, kind, losses=None, **settings):
        panels = {"slices": SLICES, "settle_rounds": 2}
        panels = panels if kind is SourceAudit else {"sources": [*SLICES], "panel": PANEL}
        usual = {"held_back": HELD_BACK, "max_loss": MAX_LOSS, "steps": 10}
        return kind(self, losses or self.losses, **panels | usual | settings)


class Listener(RoundRobin):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.told = []

    def update(self, source, reward):
        self.told.append((source, reward))


@BOTH
@pytest.mark.parametrize("stop", [7, None])
def test_rewards_add_up_and_the_certificate_is_that_of_the_held_back_losses(kind, stop):
    model = Learner()
    panel, held_back = model.capped(PANEL), model.capped(HELD_BACK)
    assert panel.max() == MAX_LOSS
    audit = model.audit(kind, scheduler=Listener, release=OneShot, delta=0.1)
    for source in audit:
        model.learn(source)
        assert not any(reward for _, reward in audit.chooser.told)
        if audit.step == stop:
            break
    assert audit.certify() == certify(held_back, model.capped(HELD_BACK), 0.1, MAX_LOSS)
    gain = panel.mean() - model.capped(PANEL).mean()
    told = sum(reward for _, reward in audit.chooser.told)
    assert gain > 1
    assert [audit.reward_total, audit.panel_gain, told] == pytest.approx([gain] * 3, abs=1e-5)
    assert audit.reward_total == pytest.approx(audit.panel_gain, abs=1e-9)
    assert sum(audit.allocation.values()) == (stop or 10)


def test_a_source_is_paid_for_its_own_slice_until_a_settlement_pays_all():
    model = Learner()
    audit, means = model.audit(SourceAudit, scheduler=Listener, steps=5), []
    for source in audit:
        means.append(model.capped(SLICES["b"]).mean())
        model.learn(source)
    assert [source for source, _ in audit.chooser.told] == [0, 1, 0, 0, 1, 0, 1]
    assert audit.chooser.told[1][1] == pytest.approx((means[0] - means[2]) * 8 / 24)


def test_a_release_works_in_the_units_of_the_users_loss():
    model = Learner()
    audit = model.audit(PanelAudit, scheduler=Listener, release=partial(Rounded, resolution=0.5))
    for source in audit:
        model.learn(source)
    assert sum(reward for _, reward in audit.chooser.told) == round(2 * audit.panel_gain) / 2


@BOTH
def test_auditing_changes_nothing_in_the_model_or_its_randomness(kind):
    model = Learner()
    model[1].eval()
    audit = model.audit(kind, scheduler=RoundRobin)
    assert [layer.training for layer in model] == [True, False, True]
    for source in audit:
        model.learn(source)
    alone = Learner()
    for source in "ab" * 5:
        alone.learn(source)
    torch.testing.assert_close(model.state_dict(), alone.state_dict(), rtol=0, atol=0)


@BOTH
def test_a_checkpoint_taken_inside_the_loop_resumes_exactly(kind):
    model, file = Learner(), io.BytesIO()
    audit = model.audit(kind, release=FreshSubsample)
    for source in audit:
        model.learn(source)
        if audit.step == 5:
            torch.save([model.state_dict(), audit.state_dict(), torch.get_rng_state()], file)
    other = Learner()
    resumed = other.audit(kind, release=FreshSubsample)
    weights, state, randomness = torch.load(io.BytesIO(file.getvalue()), weights_only=True)
    other.load_state_dict(weights)
    resumed.load_state_dict(state)
    torch.set_rng_state(randomness)
    for source in resumed:
        other.learn(source)
    assert resumed.certify() == audit.certify()
    assert resumed.state_dict() == audit.state_dict()


def test_the_held_back_panel_is_seen_once():
    audit = Learner().audit(PanelAudit)
    next(audit)
    assert audit.certify() == audit.certificate
    for again in (audit.certify, partial(next, audit)):
        with pytest.raises(RuntimeError):
            again()


def test_a_shuffling_loader_keeps_units_paired():
    model = Learner()

    def losses(points):
        return torch.cat([model.losses(part) for part in DataLoader(points, 4, shuffle=True)])

    audit = model.audit(PanelAudit, losses)
    torch.rand(3)
    assert audit.certify().sample["spread"] == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"losses": lambda points: points.square().mean()}, "one loss for each unit"),
        ({"losses": lambda points: -torch.ones(2)}, "on held_back, the loss of unit 0 is -1"),
        ({"losses": lambda points: [1, np.nan]}, "unit 1 is nan"),
        ({"losses": lambda points: np.random.default_rng().random(99)}, "differs between two"),
        ({"held_back": PANEL}, "held_back: pays the scheduler too"),
        ({"sources": ["a", "a"]}, "each only once"),
        ({"max_loss": np.inf}, "max_loss"),
        ({"scheduler": RoundRobin(2, np.random.default_rng(0))}, "scheduler: must be a class"),
        ({"release": "ladder"}, "release: must be a class"),
    ],
)
def test_what_would_void_the_certificate_is_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        Learner().audit(PanelAudit, **settings)


def test_slices_need_names():
    with pytest.raises(SettingError, match="slices: must be a dict"):
        Learner().audit(SourceAudit, slices=list(SLICES.values()))


def test_the_package_is_light_and_the_api_needs_no_hydra():
    script = (
        "import sys, auditcp; assert not {'numpy', 'torch'} & {*sys.modules}\n"
        "import auditcp.api; assert not {'hydra', 'omegaconf', 'wandb'} & {*sys.modules}"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
