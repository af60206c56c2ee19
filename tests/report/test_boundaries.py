"""The boundary experiments' sections, from real runs."""

import shutil

import numpy as np
import pytest

from auditcp.report.build import build_report
from auditcp.runs.folder import find_runs
from tests.commands import finished

SMALL = ("steps=4", "model.channels=8", "model.blocks=1", "panels.reward=1")
SHOWN = {
    "concentration": ("slope", ("slope",)),
    "clipping": ("clipped.total", ("accounting", "reward_total")),
    "stream_leakage": ("accounting.excess", ("accounting", "excess")),
    "memorization": ("certificate.gain", ("certificate", "gain")),
    "calibration": ("ece", ("unscaled", "ece")),
    "entropy_floor": ("error_total", ("error_total",)),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("boundaries")
    for name in SHOWN:
        fewer = ["experiment.models=2"] if name == "concentration" else []
        for seed in range(2):
            finished(root / name, f"experiment={name}", f"seed={seed}", *SMALL, *fewer)
    return root


def test_each_section_has_our_means_the_papers_and_a_figure(root):
    sections = build_report(root).sections
    for name, (column, key) in SHOWN.items():
        values = [run.result() for run in find_runs(root / name)]
        for part in key:
            values = [value[part] for value in values]
        table = sections[name].tables[0]
        ours = table.rows[0][[c.name for c in table.columns].index(column)]
        assert (ours.mean, ours.n) == (pytest.approx(np.mean(values)), 2)
        assert table.rows[-1][0].startswith("paper") == (name != "entropy_floor")
        assert sections[name].figures
    assert any("seal is broken" in note for note in sections["memorization"].notes)


def test_curves_end_at_the_totals_and_survive_a_lost_table(root, tmp_path):
    shutil.copytree(root / "clipping", tmp_path / "runs")
    kept, lost = sorted(find_runs(tmp_path / "runs"), key=lambda run: run.path)
    lost.table_file("monitor").unlink()
    section = build_report(tmp_path).sections["clipping"]
    (series,) = section.figures[-1].panels.values()
    ends = {line.name: line.band[0, -1] for line in series}
    assert ends == {kind: kept.result()[kind]["total"] for kind in ("clipped", "signed")}
    assert any(note.startswith("No curves from seed 1") for note in section.notes)
