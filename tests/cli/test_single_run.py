import json

import numpy as np
import pytest
import torch

from tests.commands import TINY, auditcp
from tests.samples import random_grids


def test_a_run_on_pools_prints_and_writes_its_result(tmp_path):
    (tmp_path / "my pools").mkdir()
    grids = random_grids(np.random.default_rng(0), 200, longest=8)
    np.savez(tmp_path / "my pools" / "copy", inputs=grids, outputs=grids)
    data = ["data=files", "data.path='my pools'", "data.noise_sources=1"]
    done = auditcp("run", *TINY, *data, "steps=40", "recipe.lr=0.02", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (file,) = tmp_path.glob("outputs/*/result.json")
    result = json.loads(file.read_text())
    assert result["copy_baseline"] == {"active_accuracy": 1.0}
    assert result["audit"]["active_accuracy"] > 0.9
    assert result["audit"].keys() == result["audit_initial"].keys()
    assert result["format"] == 1
    assert result["config"]["steps"] == 40
    assert 0 < result["timing"]["train_s"] < result["timing"]["total_s"]
    assert result["environments"][0]["versions"]["torch"] == torch.__version__
    for figures in (result["audit"], result["frequency_baseline"]):
        assert f"{figures['paper_loss']:.3f}" in done.stdout
    assert [path.name for path in sorted(tmp_path.iterdir())] == ["my pools", "outputs"]


NO_GPU = pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("stpes=3", "stpes: is not a setting; did you mean steps?"),
        pytest.param("device=cuda", "device: cuda was asked for", marks=NO_GPU),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(tmp_path, override, message):
    done = auditcp("run", override, cwd=tmp_path)
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_diverging_run_is_recorded_as_failed(tmp_path):
    done = auditcp("run", *TINY, "steps=70", "recipe.lr=1e30", "recipe.clip=null", cwd=tmp_path)
    assert done.returncode == 1
    assert "not finite" in done.stderr
    assert "Traceback" not in done.stderr
    (folder,) = tmp_path.glob("outputs/*seed0*")
    assert (folder / "failure.json").exists()
    assert not (folder / "result.json").exists()


def test_debug_stops_at_a_breakpoint_shows_the_traceback_and_keeps_nothing(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from auditcp.schedulers.fixed import Uniform\n"
        "class Mine(Uniform):\n"
        "    def choose(self):\n"
        "        breakpoint()\n"
        "        return 1 // 0\n"
    )
    done = auditcp(
        *("run", "scale=smoke", "debug=true", "policy=uniform", "scheduler._target_=mine.Mine"),
        cwd=tmp_path,
        input="p self.sources * 1001\ncontinue\n",
    )
    assert "(Pdb) 32032" in done.stdout
    assert "in choose" in done.stderr
    assert "ZeroDivisionError" in done.stderr
    assert {path.name for path in tmp_path.iterdir()} <= {"mine.py", "__pycache__"}
