"""Sweeps on this machine, through the command."""

import os
import signal
from pathlib import Path

from tests.commands import TINY, finished, numbers
from tests.launch.cluster import until
from tests.launch.project import Command, command, refused, succeeded

CPU = "device=cpu"


def cores(count):
    return f"hydra.launcher.cores={count}"


def test_packed_runs_equal_lone_ones_and_repeat_nothing(project, tmp_path):
    sweep = project.sweep(*TINY, "seed=0,1,1", "policy=rnd")
    submitter = Command(*sweep)
    alone = finished(tmp_path / "alone", "seed=1", "policy=rnd")
    assert "1 of 3 configs repeat another" in succeeded(submitter.wait())
    assert numbers(project.results()[1]) == numbers(alone.result())

    before = {file: file.stat().st_mtime_ns for file in project.path.rglob("*")}
    assert "2 finished, 0 queued or running, 0 resumable, 0 new" in succeeded(command(*sweep))
    changed = succeeded(command(*sweep, "recipe.lr=0.01", "dry_run=true"))
    assert "2 new, as this differs from earlier runs: recipe.lr (was 0.003, now 0.01)\n" in changed
    assert {file: file.stat().st_mtime_ns for file in project.path.rglob("*")} == before


def test_failures_spare_their_pack_and_resume_uses_the_submitted_code(project):
    project.befall({0: "raises", 2: "crashes"})
    done = project.probe("seed=range(4)", CPU, cores(2))
    assert "2 failed of 4" in refused(done)
    assert "ValueError: seed 0 is cursed" in done.stdout
    assert "exited with status 9" in done.stdout
    assert project.states() == ["failed", "finished", "failed", "finished"]
    assert "in raises" in Path(project.status()[0]["log"]).read_text()
    assert len({result["parent"] for result in project.results().values()}) == 1

    project.let_all_go()
    project.edit_probe()
    assert "the code of probe" in succeeded(project.probe("seed=range(4)", CPU, "dry_run=true"))
    project.out = project.out.rename(project.path / "moved")
    succeeded(command("resume", project.out, "seed=range(6)"))
    assert [result["version"] for result in project.results().values()] == [1] * 6
    assert project.attempts() == {0: 2, 1: 1, 2: 2, 3: 1, 4: 1, 5: 1}


def test_resume_leaves_runs_that_a_later_sweep_replaced(project):
    project.befall({0: "raises"})
    refused(project.probe(CPU))
    project.let_all_go()
    project.edit_probe()
    succeeded(project.probe(CPU))
    assert "Leaving 1 unfinished" in succeeded(command("resume", project.out))
    assert project.attempts() == {0: 2}


def test_a_detached_sweep_queues_is_not_doubled_and_is_cancelled(project):
    project.befall({0: "waits", 1: "waits"})
    sweep = ["seed=range(3)", CPU, cores(5), "hydra.launcher.threads_per_run=2"]
    succeeded(project.probe(*sweep, "hydra.launcher.detach=true"))
    project.await_files("waiting-*", 2)
    assert project.states() == ["running", "running", "queued"]
    assert "3 queued or running" in succeeded(project.probe(*sweep, "hydra.launcher.detach=true"))
    assert "other runs share" in refused(command("cancel", project.status()[0]["folder"]))

    succeeded(command("cancel", project.out))
    assert [run["why"] for run in project.status().values()] == [
        *["stopped by SIGTERM at step 7"] * 2,
        "not started",
    ]
    project.let_all_go()
    assert "3 resumable" in succeeded(project.probe(*sweep))
    assert project.attempts() == {0: 2, 1: 2, 2: 1}
    assert {result["threads"] for result in project.results().values()} == {2}


def test_ctrl_c_saves_the_runs(project):
    project.befall({0: "waits"})
    submitter = Command(*project.sweep("experiment=probe", CPU))
    project.await_files("waiting-*", 1)
    until(lambda: "0:" in Path(submitter.folder.name, "1").read_text())
    os.kill(submitter.process.pid, signal.SIGINT)
    done = submitter.wait()
    assert (done.returncode, "saved" in done.stderr) == (130, True)
    assert (Path(project.status()[0]["folder"]) / "checkpoint.pt").exists()


def test_debug_sweeps_in_process_and_keeps_nothing(project):
    done = command(*project.sweep(*TINY, "steps=2", "seed=0,1", "debug=true"))
    assert succeeded(done).count("held-back units") == 2
    assert not project.out.exists()
    assert "Traceback" in command("run", "debug=true", "steps=0").stderr
