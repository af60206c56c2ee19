import json
import shlex

import numpy as np
import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser
from matplotlib.image import imread
from typer.testing import CliRunner

from auditcp.cli.main import app
from auditcp.data.files import read_files
from tests.commands import finished
from tests.data.checkouts import write_checkout
from tests.data.writing import (
    contents,
    make_pairs,
    make_task,
    own_cache,  # noqa: F401
    save,
    save_csv,
    save_tasks,
)


def data(*arguments, status=0):
    done = CliRunner().invoke(app, ["data", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def pair(before, after):
    return {"input": before, "output": after}


def test_check_counts_duplicates_conflicts_and_what_is_left_out(tmp_path):
    one, two, wide = [[1]], [[2, 2]], [[0] * 31]
    pairs = [pair(one, two), pair(one, two), pair(two, two), pair(one, one), pair(one, wide)]
    save(tmp_path / "a\x1b[31m.json", pairs)
    save(tmp_path / "b.json", [pair(two, one), *make_pairs(0, 9)])
    found = json.loads(data("check", tmp_path, "--json").stdout)
    assert found["families"][0] == {
        "name": "a\x1b[31m",
        "pairs": 4,
        "units": 2,
        "shared_units": 1,
        "duplicates": 1,
        "conflicts": 1,
        "conflict_example": [0, 3],
        "unchanged": 2,
        "input_sizes": {"height": [1, 1], "width": [1, 2]},
        "output_sizes": {"height": [1, 1], "width": [1, 2]},
    }
    assert [(each["count"], each["why"]) for each in found["left_out"]] == [
        (1, "larger than 30×30")
    ]
    text = data("check", tmp_path).stdout
    assert "2 families, 14 pairs, 11 independent units" in text
    assert "Left out: 1 pair of" in text
    assert "Too few units to train on: a [31m" in text
    assert "Save independent pairs as a plain list" in text


def test_import_keeps_pairs_and_units_and_overwrites_nothing(tmp_path):
    source = save_csv(tmp_path / "a.csv", [("gh"[seed % 2], make_task(seed)) for seed in range(8)])
    out = tmp_path / "l'été, $1"
    command = shlex.split(data("import", source, "--out", out).stdout.splitlines()[-1])
    assert OverridesParser.create().parse_override(command[-1]).value() == str(out)
    assert contents(out) == contents(source)
    assert read_files(out).supply == [4, 4]
    with np.load(out / "g.npz") as pool:
        assert pool["inputs"].shape == (16, 30, 30)
    assert "is not empty" in data("import", source, "--out", out, status=2).stderr


def test_show_draws_in_arcs_colours_under_a_new_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "$a_^$.json", [pair([[1]], [[2]])])
    save(tmp_path / "b.json", [pair([[3]], [[4]])])
    (tmp_path / "families.png").write_text("mine")
    data("show", tmp_path, "--family", "$a_^$")
    assert (tmp_path / "families.png").read_text() == "mine"
    image = (imread(tmp_path / "families-2.png")[..., :3] * 255).round()
    blue, red, green = (
        np.argwhere((image == colour).all(axis=2))[:, 1]
        for colour in [(0, 116, 217), (255, 65, 54), (46, 204, 64)]
    )
    assert blue.max() < red.min()
    assert not green.size


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check missing", "missing does not exist"),
        ("check a.json --pairs 99", "--pairs: is for a checkout"),
        ("import a.json --out b --time-limit 9", "--time-limit: is for a checkout"),
        ("show a.json --family b", "--family: none is named 'b'"),
        ("show a.json --out a.json", "--out: must end in .png"),
        ("import a.json --out a.json", "a.json: Not a directory"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a.json", make_pairs(0, 2))
    (line,) = data(*arguments.split(), status=2).stderr.splitlines()
    assert message in line
    assert contents(tmp_path) == {"a": make_pairs(0, 2)}


def test_a_checkout_is_checked_imported_and_trained_on(tmp_path):
    root = write_checkout(tmp_path / "checkout", {"a": {}, "b": {}, "c": "def ("})
    assert "2 of 3 generators pass" in data("check", root, "--pairs", 60).stdout
    data("check", root, "--pairs", 60, "--generators", "c", status=2)
    data("import", root, "--pairs", 60, "--seed", 1, "--out", tmp_path / "pools")
    drawn, imported = (
        finished(tmp_path / "out", "steps=2", *source).result()
        for source in (
            ["data=arc_tgi", f"data.path='{root}'", "data.pairs=60", "data.seed=1"],
            ["data=files", f"data.path='{tmp_path / 'pools'}'"],
        )
    )
    assert drawn["certificate"] == imported["certificate"]
    assert list(drawn["families"]) == ["a", "b"]


def test_the_certificate_counts_tasks_and_not_their_pairs(tmp_path):
    tasks = save_tasks(tmp_path / "tasks", 40)
    result = finished(tmp_path / "out", "steps=2", "data=files", f"data.path='{tasks}'").result()
    assert result["certificate"]["n"] == 40 // 2 - 1 - 2  # Less the monitor panel and a slice.
