import json
import os
import shutil
import signal

import pytest

from auditcp.runs.execute import execute
from auditcp.runs.files import DamagedError
from auditcp.runs.folder import RunFolder
from auditcp.runs.signals import Interrupted
from auditcp.settings import SettingError
from tests.commands import finished, numbers, planned
from tests.runs.toys import SLIGHT, Watcher, contents

# At a constant rate, where a run was once to end makes no difference to its steps.
RUN = ("policy=audit_cp", "recipe.warm_up=0", "recipe.decay=0", *SLIGHT)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("parent"), *RUN, "steps=4")


@pytest.fixture
def parent(original, tmp_path):
    return RunFolder(shutil.copytree(original.path, tmp_path / original.path.name))


def extension(root, steps, *overrides):
    return planned(root, *RUN, f"from='{root}'", f"steps={steps}", *overrides)


def test_an_extension_equals_one_long_run_and_leaves_its_parent(parent, tmp_path):
    before = contents(parent)
    longer = extension(tmp_path, 8)
    execute(longer, [watcher := Watcher(table="metrics")])
    whole = finished(tmp_path / "whole", *RUN, "steps=8")

    assert watcher.steps == [5, 6, 7, 8] and contents(parent) == before
    assert numbers(longer.result()) | {"id": None} == numbers(whole.result()) | {"id": None}
    assert longer.spec().id != whole.spec().id
    assert longer.spec().identity["parent"] == parent.spec().id
    assert list(longer.rows("metrics"))[:4] == list(parent.rows("metrics"))
    rewards = [[row["reward"] for row in run.rows("metrics")] for run in (longer, whole)]
    assert rewards[0] == rewards[1]

    assert extension(tmp_path, 8) == longer
    with pytest.raises(SettingError, match=r"both .* fit"):
        extension(tmp_path, 10)
    shutil.rmtree(whole.path)
    assert extension(tmp_path, 10).spec().identity["settings"]["from"] == [4, 8]


def test_a_saved_extension_needs_its_parent_no_more(parent, tmp_path):
    longer = extension(tmp_path, 6)
    with pytest.raises(Interrupted):
        execute(longer, [Watcher(5, lambda: signal.raise_signal(signal.SIGTERM), "metrics")])
    shutil.rmtree(parent.path)
    execute(longer)
    assert [row["step"] for row in longer.rows("metrics")] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("steps=4", "steps: must be above the 4 of the run to extend"),
        ("seed=1", "from: there is no run with seed 1 under"),
        ("recipe.lr=0.5", r"differs in recipe.lr \(was [\d.]+, now 0.5\)$"),
        ("scheduler=uniform", r"differs in scheduler \(was .*, now .*Uniform\)$"),
    ],
)
def test_a_mismatch_is_named(override, message, parent, tmp_path):
    with pytest.raises(SettingError, match=message):
        extension(tmp_path, 8, override)


def test_a_parent_from_other_code_is_refused(parent, tmp_path):
    spec = json.loads(parent.spec_file.read_text())
    spec["identity"]["code"]["auditcp.training.loop"] = "0" * 16
    parent.spec_file.write_text(json.dumps(spec))
    with pytest.raises(SettingError, match=r"differs in the code of auditcp\.training\.loop$"):
        extension(tmp_path, 8)


@pytest.mark.parametrize(
    ("name", "message"), [("result.json", "is not finished"), ("checkpoint.pt", "is missing")]
)
def test_an_incomplete_parent_is_refused(name, message, parent, tmp_path):
    (parent.path / name).unlink()
    with pytest.raises(SettingError, match=message):
        extension(tmp_path, 8)


def test_a_damaged_parent_fails_the_extension(parent, tmp_path):
    os.truncate(parent.checkpoint_file, 1000)
    with pytest.raises(DamagedError, match=parent.path.name):
        execute(extension(tmp_path, 8))
    assert parent.checkpoint_file.stat().st_size == 1000
