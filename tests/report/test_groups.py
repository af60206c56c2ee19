import shutil

import pytest

from auditcp.ranges import seed_ranges
from auditcp.report.build import build_report
from tests.commands import finished
from tests.report.copies import by_group, summary, write


def sizes(root):
    return {label: row["finished"] for label, row in by_group(summary(root), "seeds").items()}


def test_real_runs_pool_however_they_were_spelled_and_extended_ones_stand_apart(tmp_path):
    finished(tmp_path / "a", "policy=uniform", "steps=2", "seed=0")
    finished(tmp_path / "a", "reward=none", "scheduler=uniform", "steps=2", "seed=1")
    finished(tmp_path / "b", "policy=uniform", "steps=4", "seed=0")
    for seed in (0, 1):
        finished(tmp_path / "c", "policy=uniform", "steps=4", f"seed={seed}", f"from={tmp_path}/a")
    assert sizes(tmp_path) == {
        "steps=2 from=null": "0–1",
        "steps=4 from=null": "0",
        "steps=4 from=[2]": "0–1",
    }


def test_labels_name_what_was_swept_in_numeric_order(tmp_path, copier):
    for policy in ("uniform", "rnd"):
        for rate in (0.01, 1e-05):
            copier.finished(tmp_path, 0, policy, typed={"recipe.lr": rate, "batch_size": 4})
    assert list(sizes(tmp_path)) == [
        f"policy={policy} recipe.lr={rate}"
        for policy in ("rnd", "uniform")
        for rate in ("1e-05", "0.01")
    ]
    assert build_report(tmp_path).sections["train"].setting == "batch_size=4"


@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("code", "code.auditcp", ("one", "two")),
        ("data.digest", "data", ("one", "two")),
        ("precision", "settings.precision", ("float32", "bfloat16")),
    ],
)
@pytest.mark.parametrize("policies", [("rnd", "rnd"), ("rnd", "icm")])
def test_unlike_runs_never_pool_and_say_why(tmp_path, copier, name, key, values, policies):
    for seed, (policy, value) in enumerate(zip(policies, values, strict=True)):
        copier.finished(tmp_path, seed, policy, identity={key: value})
    found = sizes(tmp_path)
    assert sorted(found.values()) == ["0", "1"]
    assert all(f"{name}=" in label for label in found)


def test_a_module_that_only_one_policy_uses_is_no_change_of_code(tmp_path, copier):
    copier.finished(tmp_path, 0, "rnd", identity={"code.curiosity": "abc"})
    copier.finished(tmp_path, 0, "uniform")
    assert list(sizes(tmp_path)) == ["policy=rnd", "policy=uniform"]


def test_a_default_that_was_edited_between_runs_is_named(tmp_path, copier):
    for seed, clip in enumerate((1.0, 2.0)):
        copier.finished(tmp_path, seed, identity={"settings.recipe.clip": clip})
    assert sizes(tmp_path) == {"recipe.clip=1.0": "0", "recipe.clip=2.0": "1"}


def test_a_run_found_twice_counts_once_and_its_finished_copy_wins(tmp_path, copier):
    copier.planned(tmp_path / "a", 0)
    shutil.copytree(copier.finished(tmp_path / "b", 0).path, tmp_path / "c")
    report = build_report(tmp_path)
    assert report.overview == "Runs: 1 finished. Groups: 1."
    assert "Copies left out: 2" in report.notes[0]


def test_absent_seeds_are_stated_and_left_out(tmp_path, copier):
    for seed in range(7):
        copier.finished(tmp_path, seed, "uniform")
    copier.finished(tmp_path, 0, "rnd", {"audit.loss": 1.25})
    write(copier.planned(tmp_path, 1, "rnd").failure_file, {"cause": "out of memory"})
    copier.planned(tmp_path, 2, "rnd")
    copier.finished(tmp_path, 3, "rnd").result_file.write_text('{"format": 1, "au')
    write(copier.finished(tmp_path, 4, "rnd").result_file, {"id": "another"})
    copier.finished(tmp_path, 5, "rnd").spec_file.write_text("[]")
    copier.planned(tmp_path, 0, "icm")

    found = summary(tmp_path)
    seeds = by_group(found, "seeds")["policy=rnd"]
    states = ("finished", "failed", "unfinished", "damaged", "missing")
    assert [seeds[state] for state in states] == ["0", "1", "2", "3–4", "5–6"]
    assert "Failed: seed 1 of policy=rnd (out of memory)." in found["notes"]
    assert "Unfinished: seed 0 of policy=icm." in found["notes"]
    assert "One seed gives no sd and no interval." in found["notes"]
    loss = by_group(found, "results")["policy=rnd"]["audit.loss"]
    assert loss == {"mean": 1.25, "sd": None, "low": None, "high": None, "n": 1}
    assert "-seed5-" in build_report(tmp_path).notes[0]


def test_another_experiment_gets_a_table_of_its_numbers(tmp_path, copier):
    copier.finished(tmp_path, 0)
    for seed, gap in enumerate((3.0, 4.0)):
        changes = {"settings.experiment._target_": "mine.Attack"}
        folder = copier.planned(tmp_path, seed, identity=changes, choices={"experiment": "attack"})
        result = {"naive": {"gap": gap, "won": seed == 1}, "name": "text", "trace": [1, 2]}
        write(folder.result_file, {"id": folder.spec().id, "config": {"seed": seed}, **result})
    rows = summary(tmp_path, experiment="attack")["tables"]["results"]
    means = {row["quantity"]: row["value"]["mean"] for row in rows}
    assert means == {"naive.gap": 3.5, "naive.won": 0.5}
    assert list(sizes(tmp_path).values()) == ["0"]


def test_seed_ranges():
    assert seed_ranges([9, 0, 1, 2, 7, 10]) == "0–2, 7, 9–10"
