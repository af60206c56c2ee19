"""A run's id follows what it computes, and nothing else."""

import importlib
import sys

import numpy as np
import pytest

from auditcp.data.canvas import PAD, SIDE
from auditcp.runs.code import digests, source_files
from auditcp.runs.execute import StaleError, execute
from auditcp.runs.plan import plan
from tests.commands import TINY, composed, planned

SCHEDULER = """
from auditcp.schedulers.fixed import Uniform

class Mine(Uniform):
    def choose(self):
        from my_parts.nested.rule import FIRST
        return FIRST
"""
MINE = ("scheduler=uniform", "scheduler._target_=my_scheduler.Mine")


def identified(*overrides):
    return plan(*composed(*TINY, *overrides))


@pytest.fixture(scope="module")
def usual():
    return identified()


@pytest.fixture
def own_code(tmp_path, monkeypatch):
    """A scheduler that imports, only once it runs, from folders with no `__init__.py`."""
    (tmp_path / "my_parts/nested").mkdir(parents=True)
    (tmp_path / "my_parts/nested/rule.py").write_text("FIRST = 0\n")
    (tmp_path / "my_scheduler.py").write_text(SCHEDULER)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    for name in [name for name in sys.modules if name.startswith(("my_parts", "my_scheduler"))]:
        del sys.modules[name]
    importlib.invalidate_caches()


@pytest.mark.parametrize(
    "override",
    ["seed=1", "recipe.lr=0.5", "release=rounded", "panels.reward=2", "data.noise_sources=1"],
)
def test_a_setting_changes_the_id(override, usual):
    assert identified(override).id != usual.id


def test_precision_changes_the_id_and_auto_is_what_it_resolves_to(usual):
    ids = {name: identified(f"precision={name}").id for name in ("float32", "bfloat16")}
    assert len(set(ids.values())) == 2 and ids[usual.config["precision"]] == usual.id


def test_the_way_of_running_does_not(usual):
    other = identified("out=elsewhere", "logger=wandb", "checkpoint_every_s=1", "compile=false")
    assert other.id == usual.id


def test_the_code_covers_training_and_leaves_out_the_rest(usual):
    modules = usual.identity["code"].keys()
    assert {"auditcp.training.loop", "auditcp.audit.ledger", "auditcp.data.families"} <= modules
    areas = {name.split(".")[1] for name in modules if "." in name}
    assert areas.isdisjoint({"cli", "runs", "launch", "report", "tails"})


def test_the_users_own_code_counts_but_not_its_comments(own_code):
    rule, first = own_code / "my_parts/nested/rule.py", identified(*MINE).id
    rule.write_text('"""A docstring."""\n\nFIRST = (0)  # A comment.\n')
    (own_code / "plot.py").write_text("UNUSED = 1\n")
    assert identified(*MINE).id == first
    rule.write_text("FIRST = 1\n")
    assert identified(*MINE).id != first


def test_code_edited_after_planning_is_refused(own_code):
    folder = planned(own_code / "out", *MINE)
    (own_code / "my_parts/nested/rule.py").write_text("FIRST = 1\n")
    with pytest.raises(StaleError, match=r"the code of my_parts\.nested\.rule changed"):
        execute(folder)
    assert not folder.finished


def test_imports_that_cannot_succeed_are_passed_over(own_code):
    (own_code / "my_optional.py").write_text(
        "try:\n    from . import sibling\nexcept ImportError:\n    import not_installed\n"
    )
    assert source_files(["my_optional.Thing"]).keys() == {"my_optional"}


def test_every_constant_counts(own_code):
    found = set()
    for value in ("0", "0.0", "False", "None", "''", "b''", "[]", "()", "..."):
        (own_code / "my_constant.py").write_text(f"VALUE = {value}\n")
        found.add(digests(["my_constant"])["my_constant"])
    assert len(found) == 9


def write_pool(folder, colour):
    folder.mkdir(exist_ok=True)
    inputs = np.full((400, SIDE, SIDE), PAD, np.uint8)
    inputs[:, :3, :3] = np.random.default_rng(0).integers(10, size=(400, 3, 3))
    np.savez(folder / "family.npz", inputs=inputs, outputs=np.where(inputs == PAD, PAD, colour))
    return "data=files", f"data.path='{folder}'"


def test_datas_content_counts_and_its_place_does_not(tmp_path):
    folder = planned(tmp_path / "out", *write_pool(tmp_path / "here", 1))
    assert identified(*write_pool(tmp_path / "there", 1)).id == folder.spec().id
    assert identified(*write_pool(tmp_path / "here", 2)).id != folder.spec().id
    with pytest.raises(StaleError, match="the data's content changed"):
        execute(folder)
