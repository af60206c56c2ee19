import statistics

import numpy as np
import pytest

from auditcp.report.build import build_report
from auditcp.report.content import Heatmap
from auditcp.report.sections import monitor
from auditcp.report.writers.figures import draw_all
from tests.report.copies import POLICIES, by_group, summary, write, write_rows


def figures(root):
    return {figure.name: figure for figure in build_report(root).sections["train"].figures}


def opponents(root, against=None):
    return {r["group"]: r["against"] for r in summary(root, against)["tables"].get("paired", [])}


def test_one_real_run_is_reported_as_it_was_recorded(real):
    result, tables = real.result(), summary(real.path)["tables"]
    run, copied, looked_up = tables["results"]
    assert {name: run[f"audit.{name}"]["mean"] for name in result["audit"]} == result["audit"]
    assert copied["audit.active_accuracy"]["mean"] == result["copy_baseline"]["active_accuracy"]
    assert looked_up["audit.paper_loss"]["mean"] == result["frequency_baseline"]["paper_loss"]
    bound = tables["certificate"][0]["certificate.lower_bound"]
    assert bound["mean"] == result["certificate"]["lower_bound"]
    assert tables["accounting"][0]["accounting.excess"]["mean"] == result["accounting"]["excess"]
    assert {row["family"]: row["loss"]["mean"] for row in tables["families"]} == {
        name: family["loss"] for name, family in result["families"].items()
    }


def test_differences_pair_by_seed_over_the_seeds_that_both_have(tmp_path, copier):
    losses = {"uniform": {0: 9.0, 1: 2.0, 2: 3.0, 3: 4.0}, "rnd": {1: 1.0, 2: 3.5, 3: 2.0, 4: 0.0}}
    for policy, by_seed in losses.items():
        for seed, loss in by_seed.items():
            changed = {"audit.loss": loss, "audit.active_accuracy": loss / 10}
            changed["copy_baseline.active_accuracy"] = seed / 10
            copier.finished(tmp_path, seed, policy, changed)
    found = summary(tmp_path)
    row = by_group(found, "paired")["policy=rnd"]
    assert row["audit.loss"]["mean"] == pytest.approx(-2.5 / 3)
    assert row["audit.loss"]["sd"] == pytest.approx(statistics.stdev([-1, 0.5, -2]))
    assert (row["audit.loss"]["wins"], row["audit.loss"]["n"]) == (2, 3)
    assert row["audit.active_accuracy"]["wins"] == 1
    copied = by_group(found, "results")["copy baseline"]["audit.active_accuracy"]
    assert (copied["n"], copied["mean"]) == (5, pytest.approx(0.2))
    margin = by_group(found, "baselines")["policy=rnd"]["copy_baseline"]
    assert (margin["wins"], margin["ties"], margin["losses"]) == (1, 1, 2)


@pytest.mark.parametrize(
    "change",
    [
        {"typed": {"panels.held_back": 64}},
        {"identity": {"data": "other files"}},
        {"figures": {"copy_baseline.active_accuracy": 0.999}},
    ],
)
def test_groups_on_other_panels_are_not_paired_and_keep_their_baselines(tmp_path, copier, change):
    copier.finished(tmp_path, 0, "uniform")
    copier.finished(tmp_path, 0, "rnd", **change)
    found = summary(tmp_path)
    assert "paired" not in found["tables"]
    assert any(note.startswith("Not paired") for note in found["notes"])
    assert sum(name.startswith("copy baseline for") for name in by_group(found, "results")) == 2


def test_more_noise_leaves_the_panel_and_the_pairing_as_they_are(tmp_path, copier):
    for count in (8, 16):
        copier.finished(tmp_path, 0, "uniform", typed={"data.noise_sources": count})
    assert opponents(tmp_path) == {"data.noise_sources=16": "data.noise_sources=8"}


def test_kinds_of_noise_are_paired_too(tmp_path, copier):
    for kind in ("shuffled", "skewed"):
        copier.finished(tmp_path, 0, "rnd", typed={"data.noise": kind})
    assert opponents(tmp_path) == {"data.noise=skewed": "data.noise=shuffled"}


def test_against_says_when_it_changes_nothing(tmp_path, copier):
    copier.finished(tmp_path, 0, "rnd")
    assert any("--against changes nothing" in note for note in summary(tmp_path, "rnd")["notes"])
    copier.finished(tmp_path, 0, "uniform")
    assert not any("--against" in note for note in summary(tmp_path, "rnd")["notes"])


def test_the_excess_without_noise_is_shown_where_a_run_has_one(tmp_path, copier, real):
    key, recorded = "accounting.family_excess", real.result()["accounting"]
    (row,) = summary(real.path)["tables"]["accounting"]
    assert row[key]["mean"] == recorded.pop("family_excess")
    copier.finished(tmp_path, 0, figures={"accounting": recorded})
    assert key not in summary(tmp_path)["tables"]["accounting"][0]


def test_each_group_meets_the_nearest_reference(tmp_path, copier):
    for policy in ("rnd", "uniform"):
        for size in (2, 4):
            copier.finished(tmp_path, 0, policy, typed={"batch_size": size})
    rnd, uniform = ([f"policy={p} batch_size={n}" for n in (2, 4)] for p in ("rnd", "uniform"))
    assert opponents(tmp_path) == dict(zip(rnd, uniform, strict=True))
    assert opponents(tmp_path, "rnd") == dict(zip(uniform, rnd, strict=True))
    assert opponents(tmp_path, rnd[1]) == dict.fromkeys([rnd[0], *uniform], rnd[1])


def test_curves_average_whole_tables_and_a_damaged_one_costs_only_its_curve(tmp_path, copier):
    tables = [copier.finished(tmp_path, seed).table_file("monitor") for seed in range(5)]
    write_rows(tables[1], [row | {"loss": row["loss"] + 1} for row in copier.monitor])
    write_rows(tables[2], copier.monitor[:-1])
    tables[3].write_bytes(b"\xff\x00\n")
    tables[4].unlink()
    (series,) = figures(tmp_path)["curve-loss"].panels[""]
    assert series.x.tolist() == [row["step"] for row in copier.monitor]
    assert series.band[0] == pytest.approx([row["loss"] + 0.5 for row in copier.monitor])
    found = summary(tmp_path)
    assert found["tables"]["results"][0]["seeds"] == 5
    assert any("No curves from seed 2–4" in note for note in found["notes"])


def test_allocation_is_a_multiple_of_an_even_share(tmp_path, copier, monkeypatch):
    table = copier.finished(tmp_path, 0, typed={"steps": 200}).table_file("monitor")
    draws = {0: (0, 0, 0), 100: (100, 0, 0), 200: (100, 75, 25)}
    names = ("a", "noise/0", "noise/1")
    rows = [{"step": s, "allocation": dict(zip(names, d, strict=True))} for s, d in draws.items()]
    write_rows(table, [copier.monitor[0] | row for row in rows])
    figure = figures(tmp_path)["allocation"]
    ((steps, multiples),) = figure.panels.values()
    assert (figure.sources, steps.tolist()) == (["a", "noise/*"], [0, 100, 200])
    assert multiples == pytest.approx(np.array([[3, 0], [0, 1.5]]))
    monkeypatch.setattr(monitor, "MAX_PANELS", 0)
    assert figures(tmp_path)["allocation"].values == pytest.approx(np.array([[1.5, 0.75]]))


def test_many_groups_are_shared_among_panels(tmp_path, copier):
    for policy in list(POLICIES)[:5]:
        for size in (2, 4):
            copier.finished(tmp_path, 0, policy, typed={"batch_size": size})
    found = figures(tmp_path)
    names = {title: [s.name for s in panel] for title, panel in found["curve-loss"].panels.items()}
    policies = [f"policy={policy}" for policy in list(POLICIES)[:5]]
    assert names == {"batch_size=2": policies, "batch_size=4": policies}
    assert isinstance(found["families"], Heatmap)
    drawn = draw_all([found["curve-loss"], found["families"]])
    assert all(b"batch_size=4" in formats.svg for formats in drawn.values())


def test_a_result_that_lacks_its_figures_does_not_stop_the_report(tmp_path, copier):
    copier.finished(tmp_path, 0, figures={"audit.loss": 1.5})
    folder = copier.finished(tmp_path, 1)
    write(folder.result_file, {"id": folder.spec().id, "audit": "?", "families": [3]})
    loss = summary(tmp_path)["tables"]["results"][0]["audit.loss"]
    assert (loss["mean"], loss["n"]) == (1.5, 1)
