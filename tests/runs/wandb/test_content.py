from dataclasses import replace

from auditcp.runs.wandb import content
from tests.runs.wandb.scripted import spec


def test_a_group_is_the_identity_less_the_seed():
    plain = spec()
    extended = replace(plain, identity=plain.identity | {"parent": "differs by seed"})
    alike = [plain, extended, spec("elsewhere", seed=7, overrides=["steps=9"])]
    (group,) = {content.group(run) for run in alike}
    assert group.startswith("rnd-ucb-")

    unlike = [spec(steps=10)] + [
        replace(plain, identity=plain.identity | change)
        for change in ({"data": "other"}, {"code": {"module": "edited"}})
    ]
    assert len({group, *map(content.group, unlike)}) == 4


def test_a_name_shows_overridden_settings_but_no_paths():
    run = spec(seed=3, recipe={"lr": 0.5}, overrides=["seed=3", "out=/home/me", "recipe.lr=5e-1"])
    assert content.display_name(run) == "rnd-ucb recipe.lr=0.5 seed=3"


def test_a_point_has_shares_and_throughput():
    row = {"step": 40, "train_s": 3.0, "source": "mirror", "allocation": {"a": 10, "noise/0": 30}}
    assert content.point("monitor", row, {"step": 20, "train_s": 2.5}) == {
        "step": 40,
        "monitor/train_s": 3.0,
        "monitor/steps_per_s": 40.0,
        "monitor/share/a": 0.25,
        "monitor/share/noise/0": 0.75,
    }


def test_any_result_gives_its_numbers():
    result = {
        "format": 1,
        "config": {"seed": 0},
        "sealed": False,
        "note": "text",
        "missing": None,
        "sizes": [8, 16],
        "attacks": [{"gap": 0.5, "name": "x"}],
    }
    assert content.summary(result) == {"sealed": False, "sizes": [8, 16], "attacks/0/gap": 0.5}
