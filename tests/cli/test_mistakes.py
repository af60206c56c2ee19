"""What people really type."""

from importlib.metadata import version

import pytest

from auditcp.cli.overrides import for_hydra, parsed
from auditcp.runs.folder import find_runs
from tests.commands import TINY
from tests.launch.project import command, refused, succeeded

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("policy=rdn", "policy: must be one of"),
        ("logger=false", "logger: must be one of none, wandb, not 'false'"),
        ("experiment=probe", "'probe' is in ./conf, which is read only if you add -cd conf"),
        ("data=files", "data.path: is required"),
        ("lr=0.1", "lr: is not a setting; did you mean recipe.lr?"),
        ("zzz=1", "zzz: is not a setting; see auditcp run --help"),
        ("launcher=slurm", "did you mean hydra/launcher?"),
        ("-m hydra.launcher=slurm", "write hydra/launcher=slurm"),
        ("data.path=x", "data.path: is a setting only with data=arc_tgi or data=files"),
        ("-m hydra.launcher.partition=gpu", "only with hydra/launcher=slurm"),
        ("smoke", "smoke: is not KEY=VALUE; did you mean scale=smoke?"),
        ("--steps 10", "--steps: is not KEY=VALUE; did you mean steps=VALUE?"),
        ("--batch-size=3", "did you mean batch_size=3?"),
        ("-m policy=rnd, uniform", "policy=rnd,: cannot be read"),
        ("-m seed=rnage(3)", "Unknown function 'rnage'"),
        ("seed=1,2", "seed=1,2: has several values; add -m"),
        ("seed=range(3)", "seed=range(3): has several values; add -m"),
    ],
)
def test_a_mistake_gets_one_line_that_says_what_to_type(typed, message):
    done = command("run", *typed.split())
    assert message in refused(done)
    assert done.returncode == 2


def test_flags_may_stand_between_overrides():
    done = command("run", "scale=smoke", "-m", "seed=0,1", "-cd", "conf", "dry_run=true")
    assert "2 new" in succeeded(done)


@pytest.mark.parametrize("path", ["1.10", "2027_01_04", "~/l'été (2)", "a=b\\"])
def test_a_path_is_taken_as_typed(path):
    shown = succeeded(command("run", f"out={path}", "--cfg", "job"))
    assert {f"out: {path}", f"out: '{path}'"} & set(shown.splitlines())


@pytest.mark.parametrize("paths", [["1.10", "1.20"], ["~/a", "~/é"], ["a", "2027_01_04"]])
def test_swept_paths_are_each_taken_as_typed(paths):
    (text,) = for_hydra([f"data.path={','.join(paths)}"])
    assert [getattr(each, "text", each) for each in parsed(text).sweep_iterator()] == paths


@pytest.mark.parametrize(
    "text",
    ["scale=[smoke,mine]", "hydra.launcher={cores:2}", "out=${seed}", "from=null", 'out="a,b"'],
)
def test_hydras_own_forms_pass_unchanged(text):
    assert for_hydra([text]) == [text]


def test_a_path_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    succeeded(command("run", *TINY, "steps=1", "out=~/mes données"))
    assert [run.finished for run in find_runs(tmp_path / "mes données")] == [True]


def test_a_repeated_command_says_what_became_of_the_run(project):
    line = ["run", *TINY, "steps=1", "data.only=[mirror]"]
    assert "Resuming" not in succeeded(command(*line))
    assert "already finished" in succeeded(command(*line))
    next(project.path.glob("outputs/*/result.json")).unlink()
    assert "Resuming from the last checkpoint" in succeeded(command(*line))


@pytest.mark.parametrize("verb", ["run", "status", "data check"])
def test_help_has_its_short_form(verb):
    assert succeeded(command(*verb.split(), "-h")).startswith(f"Usage: auditcp {verb}")


def test_the_version_is_the_installed_one():
    assert succeeded(command("--version")) == f"auditcp {version('auditcp')}\n"
