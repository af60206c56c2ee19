"""The tails paper's experiments and `best_of_n`, from their configs to their report."""

from contextlib import closing

import numpy as np
import pytest

from auditcp.report.build import build_report
from auditcp.report.writers.figures import draw_alone
from auditcp.runs.build import build_experiment
from auditcp.runs.plan import plan
from auditcp.settings import SettingError
from tests.commands import TINY, composed, finished, numbers
from tests.samples import trained

BEST_OF_N = ("experiment=best_of_n", "steps=3", "experiment.candidates=6", "model.channels=8")


def records(table):
    names = [column.name for column in table.columns]
    return {row[0]: dict(zip(names, row, strict=True)) for row in table.rows}


@pytest.fixture(scope="module")
def branched():
    setup = build_experiment(composed(*TINY, *BEST_OF_N, "precision=float32").config)
    return setup, *trained(setup)


def test_the_recommender_gives_the_papers_figures(tmp_path):
    result = finished(tmp_path, "experiment=recommender").result()
    assert result["diagnosis"]["correlation"] == pytest.approx(0.80, abs=0.01)
    assert result["best"]["goal"] == pytest.approx(56_539, abs=3)
    assert result["chosen"]["measure"] == pytest.approx(61_099, abs=1)
    assert result["chosen"]["goal"] == pytest.approx(986, abs=4)

    section = build_report(tmp_path).sections["recommender"]
    ours, paper = records(section.tables[0]).values()
    for key in ("best.goal", "best.step_size", "chosen.measure", "chosen.step_size", "chosen.goal"):
        assert ours[key].mean == pytest.approx(paper[key].mean, rel=0.03)
    assert [row["harmful"] for row in records(section.tables[1]).values()] == [1]
    curves, scatter, _ = section.figures
    measure, goal = (series.band[0] for series in curves.panels[""])
    assert (np.diff(measure) > -1e-6).all()
    assert goal.max() > 40_000 > goal[-1] == pytest.approx(result["chosen"]["goal"])
    assert b"highest measure" in draw_alone(scatter, "svg")


def test_the_papers_settings_meet_their_theorems(tmp_path):
    finished(tmp_path, "experiment=goodhart_tails", "experiment.points=12")
    section = build_report(tmp_path).sections["goodhart_tails"]
    settings, theorems = records(section.tables[0]), records(section.tables[1])
    regimes = [row["regime"] for row in settings.values()]
    assert regimes == ["weak", "weak", "strong", "strong", "strong", "infinite"]
    assert settings["power_law_goal"]["peak_pressure"] == pytest.approx(42.7, abs=0.05)
    assert [name.partition(",")[0] for name in theorems] == [f"Theorem {i}" for i in range(1, 7)]
    for row in theorems.values():
        assert row["exact"] == pytest.approx(row["asymptotic"], rel=0.04, abs=1e-14)
    lines = section.figures[1].panels["power_law"]
    assert [series.name for series in lines] == ["exact", "asymptotic"]


def test_the_chosen_candidate_is_judged_against_the_base(branched):
    setup, result, run = branched
    measures, goals = (run.column(key, "candidates") for key in ("measure", "goal"))
    assert len(set(measures)) == 6
    assert result["chosen"] == {"measure": max(measures), "goal": goals[np.argmax(measures)]}

    rig = setup.build()
    with closing(rig.curriculum.stream):
        for _ in range(setup.steps):
            rig.curriculum.advance()
    panels = rig.split.reward_panel(), rig.split.monitor_panel(), rig.split.held_back_panel()
    base = np.array([rig.scorer.seal_losses(panel)().mean().item() for panel in panels])
    rig.model.load_state_dict(run.checkpoints[-1]["chosen_weights"])
    gains = base - [rig.scorer.seal_losses(panel)().mean().item() for panel in panels]
    reported = [*result["chosen"].values(), result["certificate"]["gain"]]
    assert reported == pytest.approx(gains, abs=1e-6)


@pytest.mark.parametrize("checkpoint", [1, -3, -1])
def test_best_of_n_resumes_to_the_same_result(branched, checkpoint):
    setup, expected, whole = branched
    result, _ = trained(setup, start_from=whole.checkpoints[checkpoint])
    assert numbers(result) == numbers(expected)


def test_the_report_sets_the_panels_gain_beside_the_true_one(tmp_path):
    results = [finished(tmp_path, *BEST_OF_N, f"seed={seed}").result() for seed in range(2)]
    section = build_report(tmp_path).sections["best_of_n"]
    (row,) = records(section.tables[0]).values()
    held_back = np.mean([result["certificate"]["gain"] for result in results])
    assert row["certificate.gain"].mean == pytest.approx(held_back)
    for series, key in zip(section.figures[0].panels[""], ("measure", "goal"), strict=True):
        scores = np.array([[each[key] for each in result["sample"]] for result in results])
        assert series.band[0, [0, -1]] == pytest.approx([scores.mean(), row[f"chosen.{key}"].mean])


@pytest.mark.parametrize(
    ("overrides", "setting"),
    [
        ("goodhart_tails experiment.points=1", "experiment.points"),
        ("goodhart_tails experiment.down_to=0", "experiment.down_to"),
        ("goodhart_tails experiment.noise_ratio=0", "experiment.noise_ratio"),
        ("recommender experiment.candidates=1000000000", "experiment.candidates"),
        ("best_of_n experiment.candidates=1", "experiment.candidates"),
        ("best_of_n policy=rnd", "reward"),
    ],
)
def test_a_setting_that_makes_no_sense_is_refused(overrides, setting):
    with pytest.raises(SettingError) as refusal:
        plan(*composed("logger=none", *f"experiment={overrides}".split()))
    assert refusal.value.setting == setting
