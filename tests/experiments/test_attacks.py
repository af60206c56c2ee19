"""The attack experiments, built from their own configs."""

import numpy as np
import pytest

from auditcp.compute.backend import read
from auditcp.experiments.grid_attack import freeze
from auditcp.report.build import build_report
from auditcp.report.writers.figures import draw_all
from auditcp.runs.build import build_experiment
from auditcp.runs.plan import plan
from auditcp.settings import SettingError
from tests.commands import TINY, composed, finished, numbers
from tests.samples import trained

SHORT = "experiment.lineup.budgets=[40,200]"
SMALL = "steps=4", "model.channels=8", "model.blocks=1", "curve_points=1"


def experiment(name, *overrides):
    return build_experiment(composed(f"experiment={name}", *TINY, *overrides).config)


def test_the_published_gaps_and_wins_come_out():
    holdout, scaling = (
        trained(experiment(name))[0] for name in ("holdout_attack", "attack_scaling")
    )
    assert holdout["seal_broken"] is True
    by_release = {k: v["n200"]["q8000"] for k, v in holdout["attacks"]["boosting"].items()}
    gaps = {"naive": 3.241, "fresh_subsample": 1.368, "rounded": 0, "ladder": 0, "one_shot": 0}
    for release, gap in gaps.items():
        assert by_release[release]["gap"] == pytest.approx(gap, abs=0.25 if gap else 1e-9)
        assert by_release[release]["won"] == (release == "naive")
        assert by_release[release]["threshold"] == pytest.approx(1.6396, abs=1e-4)
    by_size = [found["q8000"] for found in scaling["attacks"]["boosting"]["naive"].values()]
    assert [found["won"] for found in by_size] == [True, True, True, False, False]
    assert [f["gap"] for f in by_size] == pytest.approx([4.18, 3.24, 0.906, 0.226, 0.056], rel=0.12)
    assert by_size[1] == by_release["naive"]


@pytest.mark.parametrize(
    ("name", "checkpoint"), [("holdout_attack", 2), ("grid_attack", 1), ("grid_attack", -3)]
)
def test_a_resumed_run_gives_the_same_result(name, checkpoint):
    expected, whole = trained(experiment(name, SHORT, *SMALL))
    result, rest = trained(
        experiment(name, SHORT, *SMALL), start_from=whole.checkpoints[checkpoint]
    )
    assert numbers(result) == numbers(expected)
    assert len(rest.checkpoints) == len(whole.checkpoints[checkpoint:]) - 1
    assert result["seal_broken"] is True
    assert "certificate" not in result


@pytest.mark.parametrize("model", ["compact", "paper_cnn"])
def test_frozen_logits_score_as_the_model_does(model):
    rig = experiment("grid_attack", f"model={model}", "model.channels=8").build()
    examples = rig.split.held_back_panel()
    assert examples.size == 2 * 32
    (losses,) = read(rig.scorer.seal_losses(examples)())
    assert freeze(rig, examples, blocks=4).initial == pytest.approx(losses, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "override"),
    [
        ("holdout_attack", "experiment.sizes=[0]"),
        ("holdout_attack", "experiment.sizes=200"),
        ("holdout_attack", "experiment.classes=1"),
        ("holdout_attack", "experiment.lineup.attackers=[nobody]"),
        ("holdout_attack", "experiment.lineup.releases=[]"),
        ("holdout_attack", "experiment.lineup.budgets=[5,5]"),
        ("holdout_attack", "experiment.lineup.threshold=high"),
        ("holdout_attack", "experiment.lineup.fraction=2"),
        ("attack_scaling", "seed=-1"),
        ("grid_attack", "experiment.blocks=0"),
        ("grid_attack", "panels.held_back=900000"),
    ],
)
def test_a_bad_setting_is_named(name, override):
    with pytest.raises(SettingError) as refusal:
        plan(*composed(f"experiment={name}", "logger=none", override))
    assert refusal.value.setting == override.partition("=")[0]


def test_the_report_sets_the_papers_figures_only_beside_the_papers_attacks(tmp_path):
    holdout = "experiment=holdout_attack", "experiment.lineup.budgets=[8000]"
    two = "experiment.lineup.releases=[naive,ladder]"
    results = [finished(tmp_path, *holdout, two, f"seed={seed}").result() for seed in (0, 1)]
    finished(tmp_path, *holdout, two, "experiment.lineup.threshold=0.5")
    finished(tmp_path, "experiment=attack_scaling", SHORT)
    finished(tmp_path, "experiment=grid_attack", SHORT, *SMALL)
    sections = build_report(tmp_path).sections

    table = sections["holdout_attack"].tables[0]
    rows = [dict(zip([c.name for c in table.columns], row, strict=True)) for row in table.rows]
    found = {row["attack"].partition("=")[2].removesuffix(", n=200, Q=8000"): row for row in rows}
    naive = found["null: boosting, naive"]
    gaps = [result["attacks"]["boosting"]["naive"]["n200"]["q8000"]["gap"] for result in results]
    assert naive["gap"].mean == pytest.approx(np.mean(gaps))
    assert (naive["wins"], naive["paper.gap"].mean) == (2, 3.241)
    assert found["null: boosting, ladder"]["paper.wins"] == 0
    assert found["0.5: boosting, ladder"]["paper.gap"] is None
    for section in sections.values():
        assert any("certify nothing" in note for note in section.notes)
        assert b"gap (nats)" in draw_all(section.figures)["gaps"].svg
