"""Sweeps on a real Slurm."""

import os
import sys
from pathlib import Path

import pytest

from auditcp.runs.folder import find_runs
from tests.commands import TINY, finished, numbers
from tests.examples.components import OWN, SLIGHT, copy_into
from tests.launch.cluster import cluster, obstacle, slurm, until
from tests.launch.project import Command, command, refused, succeeded

pytestmark = [pytest.mark.xdist_group("slurm"), pytest.mark.usefixtures("real_slurm")]

SLURM = "hydra/launcher=slurm"
DETACH = "hydra.launcher.detach=true"


@pytest.fixture(scope="session")
def real_slurm():
    if reason := obstacle():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with cluster(largest_array=2):
        yield


@pytest.fixture(autouse=True)
def empty_queue(real_slurm):
    yield
    slurm("scancel", "--user=root")
    until(lambda: not queue())


def queue():
    return slurm("squeue", "-hr", "-o", "%i").split()


def described(job):
    words = slurm("scontrol", "show", "job", "-o", job).split()
    return dict(word.split("=", 1) for word in words if "=" in word)


def launcher(**options):
    return [SLURM, *(f"hydra.launcher.{key}={value}" for key, value in options.items())]


def test_usr2_and_a_requeue_change_no_number_and_lose_no_row(project, tmp_path):
    gate = "logger._target_=probe.Gate"
    submitter = Command(*project.sweep(*TINY, gate, "seed=0,1", SLURM))
    alone = [finished(tmp_path / "alone", f"seed={seed}", "precision=float32") for seed in (0, 1)]
    project.await_files("held-0-*", 2)
    (job,) = queue()
    slurm("scancel", "-s", "USR2", job)
    project.await_files("held-1-*", 2)
    assert [file.read_text() for file in project.path.glob("worker-0-*")] == ["None", "None"]
    slurm("scontrol", "requeue", job)
    succeeded(submitter.wait())
    assert described(job)["Restarts"] == "2"
    for packed, reference in zip(find_runs(project.out), alone, strict=True):
        assert (packed.path / "run.log").read_text().count("saved and stopped") == 2
        assert numbers(packed.result()) == numbers(reference.result())
        rows = [[row | {"train_s": 0} for row in f.rows("metrics")] for f in (packed, reference)]
        assert rows[0] == rows[1]


def test_queued_jobs_run_what_was_submitted_where_the_site_file_says(project):
    wrapper = project.path / "container"
    wrapper.write_text('#!/bin/sh\nPROBE_CONTAINER=yes PATH=/nowhere exec "$@"\n')
    wrapper.chmod(0o755)
    project.site.write_text(f"""
        slurm:
          partition: closed
          timeout_min: 30
          gpu_type: dummy
          gpus_per_node: 2
          runs_per_gpu: 1
          python: ./container {sys.executable}
          setup: [export PROBE_SETUP=$SLURM_JOB_PARTITION]
          cache_dir: {project.path}/scratch-$SLURM_JOB_ID
          additional_parameters: {{comment: hello}}
    """)
    sweep = ["seed=range(2)", "precision=auto", *launcher(timeout_min=7), DETACH]
    succeeded(project.probe(*sweep))
    (job,) = queue()
    asked = described(job)
    assert (asked["TimeLimit"], asked["Comment"]) == ("00:07:00", "hello")
    assert "gpu:dummy:2" in asked["TresPerNode"]
    assert "2 queued or running, 0 resumable, 0 new" in succeeded(project.probe(*sweep))
    assert queue() == [job]
    assert project.states() == ["queued", "queued"]

    project.edit_probe()
    (project.path / "conf/experiment/probe.yaml").write_text("broken: [")
    project.befall({0: "waits", 1: "waits"})
    slurm("scontrol", "update", f"job={job}", "partition=main")
    project.await_files("waiting-*", 2)
    project.let_all_go()
    succeeded(command("resume", project.out, "hydra.launcher.detach=false"))
    results = list(project.results().values())
    assert {result["env"]["CUDA_VISIBLE_DEVICES"] for result in results} == {"0", "1"}
    for result in results:
        assert (result["version"], result["config"]["precision"]) == (1, "bfloat16")
        assert (result["env"]["PROBE_SETUP"], result["env"]["PROBE_CONTAINER"]) == ("main", "yes")
        assert f"/scratch-{job}/" in result["env"]["TORCHINDUCTOR_CACHE_DIR"]


def test_a_gpu_job_without_a_gpu_fails_loudly(project):
    done = command(*project.sweep("scale=smoke", "seed=0,1", SLURM))
    assert "2 failed of 2" in refused(done)
    assert "seeds 0–1" in done.stdout and "PyTorch sees no CUDA GPU" in done.stdout
    assert all("Traceback" in Path(run["log"]).read_text() for run in project.status().values())
    job = next(project.out.glob(".auditcp/submissions/*/*.started")).stem
    assert described(job)["JobState"] == "FAILED"


def test_arrays_are_split_to_the_site_limit_and_stay_throttled(project):
    options = launcher(runs_per_job=1, array_parallelism=1, partition="closed")
    succeeded(project.probe("seed=range(5)", *options, DETACH))
    jobs = sorted(queue(), key=lambda job: int(job.partition("_")[0]))
    first, second, third = dict.fromkeys(job.partition("_")[0] for job in jobs)
    assert len(jobs) == 5
    assert described(f"{first}_1")["ArrayTaskThrottle"] == "1"
    assert described(f"{second}_1")["Dependency"].startswith(f"afterany:{first}")
    assert described(third)["Dependency"].startswith(f"afterany:{second}")
    succeeded(command("cancel", project.out))
    assert queue() == []
    assert project.states() == ["interrupted"] * 5


def test_a_killed_pack_comes_back_narrower_and_cancel_saves_it(project):
    project.befall({0: "once_killed_with_its_pack", 1: "waits"})
    succeeded(project.probe("seed=0,1", "device=cpu", SLURM, DETACH))
    (job,) = queue()
    until(lambda: 0 in project.results())
    until(lambda: project.status()[1]["why"].endswith("at step 7"))
    assert described(job)["Restarts"] == "1"
    succeeded(command("cancel", project.out))
    assert queue() == []
    assert project.status()[1]["why"].startswith("stopped by SIGTERM")
    news = next(project.out.glob(".auditcp/submissions/*/*.out")).read_text().splitlines()
    events = [line.split()[-1] for line in news if "-seed" in line]
    assert events[-4:] == ["started", "finished", "started", "stopped"]


def test_one_task_of_an_array_times_out_alone_and_only_so_often(project):
    project.befall({0: "waits", 1: "waits"})
    options = launcher(runs_per_job=1, max_num_timeout=1)
    succeeded(project.probe("seed=0,1", "device=cpu", *options, DETACH))
    project.await_files("waiting-*", 2)
    first, last = sorted(queue())
    for attempts in (1, 2):
        until(lambda attempts=attempts: project.attempts() == {0: 1, 1: attempts})
        slurm("scancel", "-s", "USR2", last)
    until(lambda: queue() == [first])
    assert project.states() == ["running", "interrupted"]
    assert "max_num_timeout is 1" in Path(project.status()[1]["log"]).read_text()


def test_a_job_that_dies_early_ends_the_wait_and_names_the_cause(project):
    done = project.probe(*launcher(setup="['no-such-module load cuda']"))
    assert "1 failed of 1" in refused(done)
    assert "no-such-module: command not found" in project.status()[0]["why"]


def test_slurms_refusal_is_one_line(project):
    assert "nvalid partition" in refused(project.probe(*launcher(partition="nowhere")))
    assert project.states() == ["interrupted"]


def test_a_users_five_components_run_as_they_were_submitted(project):
    copy_into(project)
    sweep = [*OWN, *SLIGHT, "steps=4", "precision=float32"]
    succeeded(command("run", "-cd", "conf", *sweep, "out=here"))
    succeeded(command(*project.sweep(*sweep, *launcher(partition="closed"), DETACH)))
    for module in project.path.glob("*.py"):
        module.unlink()
    slurm("scontrol", "update", f"job={queue()[0]}", "partition=main")
    until(lambda: not queue())
    (here,) = find_runs(project.path / "here")
    assert numbers(project.results()[0]) == numbers(here.result())
