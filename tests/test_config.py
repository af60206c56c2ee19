"""The config groups, composed by Hydra."""

from dataclasses import fields

import pytest

from auditcp.cli.config import CONF
from auditcp.runs.build import build_experiment
from auditcp.runs.plan import plan
from auditcp.settings import SettingError
from benchmarks.setups import PAPER, SMALL
from tests.commands import composed, finished

OPTIONS = [
    f"{group}={file.stem}"
    for group in ("model", "reward", "scheduler", "release", "policy")
    for file in sorted((CONF / group).glob("*.yaml"))
]


@pytest.mark.parametrize("option", OPTIONS)
def test_every_option_trains(tmp_path, option):
    also = ["scheduler=uniform"] if option == "reward=none" else []
    small = ["steps=2", "batch_size=2", "model.channels=8", "curve_points=1", "panels.held_back=4"]
    two_families = ["data.only=[mirror,slide]", "data.noise_sources=0"]
    result = finished(tmp_path, option, *also, *small, *two_families).result()
    assert result["audit"]["loss"] != result["audit_initial"]["loss"]
    assert sum(result["allocation"].values()) == 2


def test_an_explicit_choice_wins_over_policy_and_scale():
    def chosen(*overrides):
        choices = composed(*overrides).choices
        return choices["reward"], choices["scheduler"], choices["model"]

    assert chosen("policy=rnd", "scale=paper") == ("rnd", "exp3", "paper_cnn")
    explicit = ("reward=icm", "scheduler=ucb", "model=compact")
    assert chosen(*explicit, "policy=oracle", "scale=paper") == ("icm", "ucb", "compact")


@pytest.mark.parametrize("option", [o for o in OPTIONS if o.startswith(("scheduler", "reward"))])
def test_only_the_oracle_is_told_about_the_noise(option):
    group = option.partition("=")[0]
    few, many = (composed(option, f"data.noise_sources={n}").config[group] for n in (1, 9))
    assert (few != many) == (option == "scheduler=oracle")


@pytest.mark.parametrize(("scale", "setup"), [("paper", PAPER), ("small", SMALL)])
def test_the_benchmarks_time_what_the_scales_run(scale, setup):
    built = build_experiment(composed(f"scale={scale}", "policy=audit_cp").config)
    for field in fields(setup):
        if not callable(getattr(setup, field.name)) and field.name != "data":
            assert getattr(built, field.name) == getattr(setup, field.name)
    assert repr(built.model(32)) == repr(setup.model(32))


@pytest.mark.parametrize(
    ("overrides", "setting"),
    [
        ("steps=-5", "steps"),
        ("steps=1.5", "steps"),
        ("steps=1e4", "steps"),
        ("batch_size=many", "batch_size"),
        ("batch_size=1000000", "batch_size"),
        ("seed=-1", "seed"),
        ("panels.held_back=0", "panels.held_back"),
        ("panels.reward=900000", "panels.reward"),
        ("data.noise_sources=-1", "data.noise_sources"),
        ("data=files data.path=/no/such/folder", "data.path"),
        ("data.noise=shuffled panels.slice=1", "data.noise"),
        ("recipe.lr=nan", "recipe.lr"),
        ("delta=1", "delta"),
        ("model=paper_cnn model.channels=12", "model.channels"),
        ("scheduler=exp3 scheduler.gamma=2", "scheduler.gamma"),
        ("scheduler.floor=0", "scheduler.floor"),
        ("reward.settle_rounds=0", "reward.settle_rounds"),
        ("reward=rnd reward.lr=0", "reward.lr"),
        ("release=ladder release.threshold=-1", "release.threshold"),
        ("+scheduler.gama=0.1", "scheduler.gama"),
        ("+stpes=3", "stpes"),
        ("model._target_=nowhere.Model", "model._target_"),
        ("device=tpu", "device"),
        ("precision=half", "precision"),
        ("compile=maybe", "compile"),
        ("+experiment.steps=2", "experiment.steps"),
        ("recipe=3", "recipe"),
        ("~panels.slice", "panels"),
        ("~seed", "seed"),
        ("+model.sources=3", "model"),
        ("model._target_=auditcp.models.compact", "model._target_"),
        ("model._target_=torch.nn.Identity", "model._target_"),
        ("data=files data.path='~no-such-user/pools'", "data.path"),
        ("reward=none", "scheduler"),
        ("policy=rnd release=ladder", "release"),
    ],
)
def test_a_bad_setting_is_named_in_one_line_before_training(overrides, setting, caplog):
    with pytest.raises(SettingError) as refusal:
        plan(*composed("logger=none", *overrides.split()))
    assert refusal.value.setting == setting
    assert "\n" not in str(refusal.value)
    assert not caplog.records
