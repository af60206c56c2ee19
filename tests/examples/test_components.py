"""A user's own components, through the command."""

import math

import pytest

from auditcp.runs.folder import find_runs
from auditcp.runs.wandb.content import point
from tests.examples.components import OWN, SLIGHT, copy_into, edit
from tests.launch.project import command, refused, succeeded


@pytest.fixture(autouse=True)
def own_folder(project):
    copy_into(project)


def run(*arguments):
    return command("run", "-cd", "conf", *OWN, *SLIGHT, *arguments)


def test_all_five_train_in_a_sweep_and_log_their_scalars(project):
    succeeded(command(*project.sweep(*OWN, *SLIGHT, "steps=20", "data.noise_sources=1")))
    (folder,) = find_runs(project.out)
    result, rows = folder.result(), list(folder.rows("metrics"))
    assert list(result["allocation"]) == ["mirror", "stripes", "noise/0"]
    assert rows[-1]["train_loss"] < rows[0]["train_loss"]
    accounting = result["accounting"]
    assert accounting["reward_total"] == pytest.approx(accounting["panel_gain"], abs=1e-9)
    assert [row["release/queries"] for row in rows] == list(range(1, 21))
    assert rows[0]["reward/unvisited"] == 2
    assert 0 < rows[0]["scheduler/entropy"] < math.log(3)
    assert point("metrics", rows[-1], None)["metrics/model/head_norm"] > 0
    own = {"dilated", "count_bonus", "softmax", "noisy", "stripes"}
    assert own <= folder.spec().identity["code"].keys()


def test_a_scalar_that_is_not_finite_costs_no_run(project):
    edit(project.path / "noisy.py", '"queries": self.queries', '"queries": np.nan')
    succeeded(run("steps=1"))
    (folder,) = find_runs(project.path)
    assert [row["release/queries"] for row in folder.rows("metrics")] == [None]


def test_the_example_resumes(project):
    assert "resumes correctly" in succeeded(run("steps=9", "--check-resume"))
    assert find_runs(project.path) == []


COUNTING = "self.calls = getattr(self, 'calls', 0) + self.training\n        return self.head("


@pytest.mark.parametrize(
    ("module", "old", "new", "message"),
    [
        ("softmax", 'state = ("values",)', "", "at step 4; not saved: Softmax.values;"),
        ("count_bonus", 'state = ("visits",)', "", "not saved: CountBonus.visits;"),
        ("noisy", 'state = ("queries",)', "", "not saved: Noisy.queries;"),
        ("dilated", "return self.head(", COUNTING, "lost state; not saved: Dilated.calls;"),
        ("noisy", "self.rng.normal", "np.random.normal", "differ before any stop, in released"),
    ],
)
def test_the_check_names_what_breaks_a_resume(project, module, old, new, message):
    edit(project.path / f"{module}.py", old, new)
    assert message in refused(run("steps=9", "--check-resume"))


def test_an_attribute_that_every_step_writes_anew_need_not_be_saved(project):
    edit(project.path / "noisy.py", "self.queries += 1", "self.queries += 1; self.seen = changes")
    succeeded(run("steps=9", "--check-resume"))


@pytest.mark.parametrize(
    ("module", "old", "new", "message"),
    [
        ("softmax", '("values",)', '("valeus",)', "Softmax.state: cannot save 'valeus'"),
        ("softmax", "def update", "def learn", "softmax.Softmax does not define update"),
        ("softmax", ").sum()}", ")}", "Softmax.scalars: must return numbers"),
    ],
)
def test_a_mistake_gets_one_line(project, module, old, new, message):
    edit(project.path / f"{module}.py", old, new)
    done = run("steps=2")
    assert done.returncode == 2 and message in done.stderr.splitlines()[-1]


def test_the_help_lists_the_users_options_and_only_real_groups():
    lines = succeeded(command("run", "-cd", "conf", "--help")).splitlines()
    assert any(line.startswith("model: ") and "dilated" in line for line in lines)
    assert not any("scripted" in line for line in lines)
