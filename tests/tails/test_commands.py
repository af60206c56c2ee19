"""`auditcp tails`, as a user calls it."""

import json
import os

import numpy as np
import pytest
from typer.testing import CliRunner

from auditcp.cli.tails import app
from benchmarks.tails import HARMFUL
from tests.commands import auditcp
from tests.tails.precise import precise

NOISE = "power_law:exponent=3.5,minimum=0.01"
EXACT = ("exact", "--goal", "uniform", "--discrepancy", NOISE)
COLUMNS = ("--measure", "proxy_score", "--goal", "true_score")


def tails(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def rows():
    return np.column_stack(HARMFUL["uniform goal, noise 3.5"](np.random.default_rng(0), 3000))


def saved(path, rows):
    np.savetxt(path, rows, "%.5f", ",", header="proxy_score,true_score", comments="")
    return path


def test_exact_prints_a_list_of_points_and_imports_no_torch():
    timed = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = auditcp("tails", *EXACT, "--alpha", "1e-6", "--json", env=timed)
    (point,) = json.loads(done.stdout)
    expected = precise("uniform:low=0,high=1", NOISE, point.pop("threshold"))
    assert list(point) == ["alpha", "expected_goal", "correlation"]
    assert tuple(point.values()) == pytest.approx(expected, rel=1e-9)
    assert "numpy" in done.stderr
    assert "torch" not in done.stderr


def test_without_an_alpha_exact_gives_the_curve_its_peak_and_a_plot(tmp_path):
    curve = json.loads(tails(*EXACT, "--json", "--plot", tmp_path / "curve.svg").stdout)
    summary = json.loads(tails(*EXACT, "--json", "--summary").stdout)
    assert (len(curve), curve[-1]["alpha"], summary["regime"]) == (200, 1e-30, "strong")
    highest = max(point["expected_goal"] for point in curve)
    assert highest <= summary["peak"]["expected_goal"] < highest + 1e-3
    assert "peak of the goal" in (tmp_path / "curve.svg").read_text(encoding="utf-8")
    assert f"peaks at {summary['peak']['expected_goal']:.6g}" in tails(*EXACT).stdout


def test_diagnose_says_where_to_stop_in_plain_ascii_and_plots_it(tmp_path, rows):
    done = tails(
        "diagnose", saved(tmp_path / "a.csv", rows), *COLUMNS, "--plot", tmp_path / "a.svg"
    )
    assert done.stdout.startswith("Verdict: harmful.")
    assert "<- stop" in done.stdout
    assert done.stdout.isascii()
    assert "where to stop" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_spreadsheets_file_gives_the_same_diagnosis(tmp_path, rows):
    clean, exported = saved(tmp_path / "clean.csv", rows), tmp_path / "exported.csv"
    body = clean.read_text().partition("\n")[2].replace(",", ";").replace(".", ",")
    text = "Results, May;\n\nProxy Score;TRUE_SCORE\n" + body.replace("\n", "\n;\n", 5)
    exported.write_text(text, encoding="utf-8-sig", newline="\r\n")
    first, second = (tails("diagnose", path, *COLUMNS, "--json") for path in (clean, exported))
    assert json.loads(first.stdout)["rows"] == 3000
    assert first.stdout == second.stdout


def test_each_flag_turns_its_own_column(tmp_path, rows):
    def stop(signs, *flags):
        path = saved(tmp_path / "scores.csv", rows * signs)
        found = json.loads(tails("diagnose", path, *COLUMNS, "--json", *flags).stdout)["stop"]
        return [found["threshold"] * signs[0], found["expected_goal"] * signs[1]]

    assert stop([-1, 1], "--lower-measure") == stop([1, -1], "--lower-goal") == stop([1, 1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*EXACT, "--alpha", "0"), "alpha: must be"),
        ((*EXACT, "--points", "1000000"), "points: must be"),
        ((*EXACT[:-1], "power_law:exponent=2.5"), "variance is infinite"),
        (("diagnose", "missing.csv", *COLUMNS), "No such file"),
        (("diagnose", "a.csv", *COLUMNS[:-1], "truth"), "no column 'truth'"),
        (("diagnose", "a.csv", *COLUMNS[:-1], "proxy_score"), "the same values"),
        (("diagnose", "a.csv", *COLUMNS, "--plot", "a.csv"), "must end in"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, rows, arguments, message):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "a.csv", rows[:5])
    done = tails(*arguments)
    assert done.exit_code == 2
    assert message in done.output
    assert done.output.count("\n") == 1
