"""What happens on the login node, before any job."""

from dataclasses import replace

import pytest
from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra

from auditcp.cli.compose import compose_sweep
from auditcp.cli.config import CONF
from auditcp.launch.local import visible_gpus
from tests.commands import composed, planned
from tests.launch.project import command, refused, succeeded

SLURM = "hydra/launcher=slurm"


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["steps=5,0"], "steps: must be a whole number"),
        (["seed=0,-1"], "seed: must be a whole number"),
        (["seed=range(0)"], "no runs"),
        (["policy=rnd,nope"], "policy: must be one of"),
        (["hydra.sweep.dir=elsewhere"], "set out=DIR"),
        (["out=a,b"], "out: must be the same"),
        (["hydra.launcher.runs_per_gpu=0"], "hydra.launcher.runs_per_gpu: must be"),
        (["+hydra.launcher.partiton=x", SLURM], "hydra.launcher.partiton: is not one of"),
        (["hydra.launcher.timeout_min=2", SLURM], "told to stop as it starts"),
        (["+hydra.launcher.additional_parameters.time=9", SLURM], "use timeout_min"),
        (["hydra.launcher.gpus_per_node=0", "device=cuda", SLURM], "the runs need a GPU"),
        (["out=100%j", SLURM], "out: Slurm cannot log"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(project, overrides, words):
    before = set(project.path.iterdir())
    assert words in refused(command(*project.sweep("scale=smoke", *overrides)))
    assert set(project.path.iterdir()) == before


def test_slurm_without_multirun_does_not_train_on_the_login_node(project):
    assert "needs -m" in refused(command("run", SLURM, "scale=smoke"))


def test_a_hidden_yaml_is_refused(project):
    (project.path / "conf/model").mkdir()
    (project.path / "conf/model/compact.yaml").write_text("channels: 3")
    assert "model/compact.yaml: is hidden by" in refused(command("run", "-cd", "conf"))


@pytest.mark.parametrize(
    "text", ["partition: gpu", "slurm: [", "slurm: 3", "slurm:\n  timeout_min: 1:00:00"]
)
def test_a_bad_site_file_is_named(project, text):
    project.site.write_text(text)
    assert str(project.site) in refused(command("run", "-m", SLURM))


@pytest.mark.parametrize("example", sorted((CONF.parent / "launchers/sites").glob("*.yaml")))
def test_the_example_site_files_are_valid(project, example):
    project.site.write_text(example.read_text())
    assert "Would run 1 in 1 Slurm job" in succeeded(project.probe(SLURM, "dry_run=true"))


@pytest.mark.parametrize(
    ("overrides", "jobs"),
    [
        ([], "5 Slurm jobs (GPU), 4"),
        (["scale=smoke"], "1 Slurm job (GPU), 4"),
        (["hydra.launcher.array_parallelism=2"], "2 Slurm jobs (GPU), 4"),
        (["device=cpu", "hydra.launcher.cpus_per_task=10"], "2 Slurm jobs (CPU), 10"),
    ],
)
def test_a_dry_run_tells_the_packing(project, overrides, jobs):
    sweep = project.sweep("seed=range(20)", "dry_run=true", SLURM, *overrides)
    assert f"Would run 20 in {jobs} at a time" in succeeded(command(*sweep))
    assert not project.out.exists()


def test_a_single_dry_run_writes_nothing(project):
    assert "1 new" in succeeded(command("run", "dry_run=true", "logger=none", "out='the runs'"))
    assert not project.out.exists()


@pytest.mark.parametrize(("steps", "any_seed"), [("5", True), ("${seed}", False)])
def test_composing_once_for_all_seeds_equals_composing_each(steps, any_seed):
    batch = [[f"policy={p}", f"seed={s}", f"steps={steps}"] for s in (3, 4) for p in ("rnd", "icm")]
    with initialize_config_dir(str(CONF), version_base="1.3"):
        master = compose("config", return_hydra_config=True)
        found = compose_sweep(GlobalHydra.instance().config_loader(), master, batch)
    assert found == ([composed(*overrides) for overrides in batch], any_seed)


def test_only_the_parents_gpus_are_used(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "5, 2,-1")
    assert visible_gpus(2) == ["5", "2"]
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    assert visible_gpus(3) == ["0", "1", "2"]


def test_status_survives_damage_and_shows_hostile_text_as_text(project):
    planned(project.out).spec_file.write_text("{")
    planned(project.out, "seed=1").failure_file.write_text("{")
    planned(project.out, "seed=2").failure_file.write_text('{"format":1,"cause":"a\\u001b[2Jb"}')
    shown = succeeded(command("status", project.out))
    assert "failure.json is damaged" in shown
    assert "a [2Jb" in shown


def test_status_gives_seeds_that_stand_alike_one_line(project):
    for seed in (10, 0, 1, 2, 7):
        planned(project.out, f"seed={seed}", "policy=rnd")
    other = planned(project.out, "seed=3", "policy=icm")
    failed = planned(project.out, "seed=3", "policy=rnd")
    failed.failure_file.write_text('{"format":1,"cause":"cursed"}')
    assert succeeded(command("status", project.out)).splitlines() == [
        f"interrupted {other.path.name}  policy=icm",
        "            not started",
        "interrupted rnd-exp3, seeds 0–2, 7, 10  policy=rnd",
        "            not started",
        f"failed      {failed.path.name}  policy=rnd",
        "            cursed",
        f"            log: {failed.failure_file}",
        "7 in all: 6 interrupted, 1 failed.",
    ]


def test_cancel_offers_no_resume_to_a_run_that_no_sweep_started(project):
    planned(project.out)
    assert "To go on: repeat the run's command" in succeeded(command("cancel", project.out))


@pytest.mark.parametrize("verb", ["status", "resume", "cancel"])
def test_a_folder_without_runs_is_refused(project, verb):
    assert "no runs under" in refused(command(verb, project.out))


def test_resume_refuses_what_would_make_other_runs(project):
    assert "steps: a resume takes" in refused(command("resume", project.out, "steps=5"))
    assert "mean hydra.launcher.detach=" in refused(command("resume", project.out, "--detach"))


def test_status_tells_apart_two_configurations_of_one_command(project):
    firsts = []
    for setting in ("steps=3", "steps=4"):
        folders = [planned(project.out, f"seed={seed}", setting) for seed in range(2)]
        firsts.append(folders[0].path.name)
        for folder in folders:
            folder.create(replace(folder.spec(), overrides=[]))
    shown = succeeded(command("status", project.out))
    assert all(f"seeds 0–1 (as {name})" in shown for name in firsts)
