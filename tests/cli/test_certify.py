import json
import math
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
from typer.testing import CliRunner

from auditcp.audit.certificate import certify
from auditcp.cli.main import app

RNG = np.random.default_rng(0)
BEFORE = RNG.uniform(1, 2, 400)
AFTER = BEFORE - RNG.uniform(0.2, 0.4, 400)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def written(name, content):
        if isinstance(content, str):
            (tmp_path / f"{name}.csv").write_text(content)
            return f"{name}.csv"
        np.save(name, content)
        return f"{name}.npy"

    def run(before, after, *options):
        files = written("before", before), written("after", after)
        return CliRunner().invoke(app, ["certify", *files, "--max-loss", "2", *options])

    return run


def table(losses, order=None, separator=","):
    rows = range(len(losses)) if order is None else order
    return "\n".join([f"ID{separator}Loss", *(f"u{i}{separator}{losses[i]}" for i in rows)])


def test_every_form_gives_the_certificate_of_a_run(run):
    expected = asdict(certify(BEFORE, AFTER, 0.01, 2, candidates=7))
    assert expected["hoeffding_lower_bound"] == pytest.approx(
        (BEFORE - AFTER).mean() - 2 * 2 * math.sqrt(math.log(2 * 7 / 0.01) / (2 * 400))
    )
    for files in [
        (BEFORE, AFTER[:, None]),
        (BEFORE, "loss\n" + "\n".join(map(str, AFTER))),
        (table(BEFORE), table(AFTER, RNG.permutation(400), ";").replace(".", ",")),
    ]:
        done = run(*files, "--json", "--delta", "0.01", "--candidates", "7")
        assert json.loads(done.stdout) == expected


def test_the_words_claim_no_more_than_the_bound(run):
    words = run(BEFORE, AFTER).stdout
    said = float(words.partition("0.95 the true loss fell by at least ")[2].split()[0][:-1])
    assert 0 <= certify(BEFORE, AFTER, max_loss=2).lower_bound - said < 1e-4
    assert "certifies no true fall" in run(AFTER, BEFORE).stdout


def test_a_cap_applied_in_float32_is_within_the_limit(run):
    capped = np.float32([0.1, 0.1])
    assert float(capped[0]) > 0.1
    assert json.loads(run(capped, np.zeros(2), "--max-loss", "0.1", "--json").stdout)["gain"] == 0.1


TWO = "id,loss\na,1\nb,1"


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ([1, 2.001], [1, 1], "before.npy, row 1 (from 0): the loss is 2.001, outside [0, 2]"),
        ([1, 1], [np.nan, 1], "after.npy, row 0 (from 0): the loss is nan"),
        (TWO, "id,loss\n\na,1\nb,-0.1", "after.csv, row 4: the loss is -0.1"),
        (TWO, "id,loss\na,NaN\nb,1", "after.csv, row 2: 'loss' is 'NaN'"),
        (TWO, "id,loss\na,1\nc,1", "before.csv, row 3: the id 'b' is not in after.csv"),
        (TWO, "id,loss\nc,1\nb,1\na,1", "after.csv, row 2: the id 'c' is not in before.csv"),
        (TWO, TWO + "\na,0", "after.csv, row 4: the id 'a' is in row 2 too"),
        (TWO + "\nb,0", TWO, "before.csv, row 4: the id 'b' is in row 3 too"),
        (TWO + "\n,0", TWO + "\n,0", "row 4: the id is empty"),
        ([1, 1], TWO, "before.npy: has no ids to match those of after.csv"),
        ([1, 1], "loss\n1\n1\n1", "after.csv, row 4: has no match"),
        (np.ones((2, 2)), [1, 1], "not float64 of shape (2, 2)"),
        ([], [], "one loss for each example"),
        (np.array([1, None]), [1, 1], "before.npy: is not a whole .npy array of numbers"),
    ],
)
def test_bad_losses_get_one_line_that_names_the_row(run, before, after, message):
    done = run(before, after)
    (line,) = done.stderr.splitlines()
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in line


@pytest.mark.parametrize("option", ["--max-loss=nan", "--delta=1", "--candidates=0"])
def test_a_bad_option_is_named(run, option):
    assert option.partition("=")[0] in run([1], [1], option).stderr


def test_it_needs_no_torch(tmp_path):
    np.save(tmp_path / "losses", BEFORE)
    command = [sys.executable, "-X", "importtime", "-m", "auditcp", "certify", "--max-loss=2"]
    done = subprocess.run(
        [*command, *[tmp_path / "losses.npy"] * 2], capture_output=True, check=True
    )
    assert b"numpy" in done.stderr and b"torch" not in done.stderr
