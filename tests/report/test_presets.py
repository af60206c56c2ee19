"""The best run of a sweep, and the experiments that are sweeps of training runs."""

from dataclasses import asdict

import numpy as np
import pytest

from auditcp.audit.certificate import certify
from tests.commands import auditcp
from tests.report.copies import POLICIES, by_group, summary


def test_the_best_run_pays_for_every_run_that_it_was_picked_from(tmp_path, copier):
    before = np.random.default_rng(0).uniform(2, 4, 500)
    for seed, after in enumerate([1.5, 0.5, 1.0]):
        certificate = asdict(certify(before, np.full(500, after)))
        copier.finished(tmp_path, seed, figures={"certificate": certificate})
    copier.finished(tmp_path, 0, "uniform")
    (best,) = summary(tmp_path)["tables"]["best"]
    assert (best["seed"], best["candidates"]) == (1, 4)
    shared = certify(before, np.full(500, 0.5), delta=0.05 / 4)
    assert best["lower_bound"] == pytest.approx(shared.lower_bound)
    assert best["lower_bound"] < best["alone"]


def test_each_policy_stands_beside_its_own_published_figures(tmp_path, copier):
    for policy in POLICIES:
        figures = {"noise_share": len(policy) / 100}
        copier.finished(tmp_path, 0, policy, figures, choices={"experiment": "reward_ablation"})
    rows = by_group(summary(tmp_path, experiment="reward_ablation"), "published")
    row = rows["policy=prediction_error"]
    assert (row["noise_share"]["mean"], row["paper.noise_share"]["mean"]) == (0.16, 0.504)
    assert all(row["paper.audit.paper_loss"] for row in rows.values())


def test_releases_are_compared_with_the_naive_one(tmp_path, copier):
    for release in ("ladder", "naive", "rounded"):
        choices = {"experiment": "release_cost", "release": release}
        identity = {"settings.release._target_": release}
        copier.finished(tmp_path, 0, identity=identity, choices=choices)
    paired = summary(tmp_path, experiment="release_cost")["tables"]["paired"]
    assert [row["against"] for row in paired] == ["release=naive"] * 2


@pytest.mark.parametrize(("experiment", "runs"), [("reward_ablation", 18), ("release_cost", 12)])
def test_one_command_plans_every_condition(tmp_path, experiment, runs):
    sweep = ["run", "-m", f"experiment={experiment}", "seed=range(2)"]
    done = auditcp(*sweep, "dry_run=true", cwd=tmp_path)
    assert f"{runs} new" in done.stdout, done.stderr
