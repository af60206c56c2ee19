import dataclasses
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from auditcp.runs import lease
from auditcp.runs.execute import execute
from auditcp.runs.lease import Busy, Holder, holder, leased
from auditcp.runs.signals import Interrupted
from tests.runs.children import BUSY, PROCESSES, Tripwire, child, is_frozen, status
from tests.runs.toys import Watcher, assert_summed, contents, toy, toy_spec

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks processes up in /proc")


class Waited(Exception):
    pass


def refuse_to_wait():
    raise Waited


def leave_lease(folder, **changes):
    """As a holder that never released it would."""
    path = folder.path / ".lease.7"
    left = dataclasses.replace(Holder.this_process(), **changes)
    path.write_text(json.dumps({"format": 1, **dataclasses.asdict(left)}))
    return path


def leave_foreign_lease(folder, **changes):
    return leave_lease(folder, host="far", process_table="another machine's", **changes)


@contextmanager
def frozen(folder, function="Checkpoints.save", call=3, lines=0, host=None):
    with child(folder, Tripwire(signal.SIGSTOP, function, call, lines), host) as process:
        while not is_frozen(process):
            time.sleep(0.005)
        yield process


def test_a_second_submission_leaves_a_live_run_alone(tmp_path):
    folder = toy(tmp_path)
    with frozen(folder) as process:
        before, leases = contents(folder), sorted(folder.path.glob(".lease.*"))
        folder.create(toy_spec(tmp_path, every_s=5))
        with pytest.raises(Busy, match=f"process {process.pid}"):
            execute(folder)
        assert (contents(folder), sorted(folder.path.glob(".lease.*"))) == (before, leases)
        assert holder(folder).signal(signal.SIGCONT)
        assert status(process) == 0
    assert holder(folder) is None
    assert_summed(folder)


def test_a_run_that_nobody_holds_takes_the_new_way_of_running_it(tmp_path):
    folder = toy(tmp_path)
    folder.create(toy_spec(tmp_path, every_s=5))
    assert folder.spec().config["checkpoint_every_s"] == 5


def test_one_of_many_rivals_takes_over_an_expired_lease(tmp_path):
    folder = toy(tmp_path)
    os.utime(leave_foreign_lease(folder), (0, 0))
    barrier = PROCESSES.Barrier(6)
    with ExitStack() as stack:
        # Whoever gets the run stays at its start.
        rivals = [
            stack.enter_context(child(folder, Tripwire(signal.SIGSTOP, "_run"), "shared", barrier))
            for _ in range(6)
        ]
        while sum(rival.is_alive() for rival in rivals) > 1:
            assert sum(r.is_alive() and is_frozen(r) for r in rivals) <= 1
            time.sleep(0.01)
        (winner,) = (rival for rival in rivals if rival.exitcode != BUSY)
        assert holder(folder).pid == winner.pid


@pytest.mark.parametrize(
    ("function", "call", "lines"),
    [
        ("TableWriter.append", 3, 0),
        ("Checkpoints.save", 3, 0),
        ("Checkpoints._make_way", 3, 0),
        ("FolderWorkspace.store", 1, 0),
        ("FolderWorkspace.finish", 1, 0),
    ],
)
def test_a_frozen_holder_that_wakes_writes_nothing(function, call, lines, tmp_path, monkeypatch):
    folder = toy(tmp_path)
    with frozen(folder, function, call, lines, host="far") as process:
        monkeypatch.setattr(lease, "EXPIRY_S", 0.05)
        execute(folder)
        before = contents(folder)
        os.kill(process.pid, signal.SIGCONT)
        assert status(process) == BUSY
    assert contents(folder) == before
    assert_summed(folder)


def test_a_beating_holder_on_another_machine_keeps_the_run(tmp_path, monkeypatch):
    folder = toy(tmp_path)
    monkeypatch.setattr(lease, "BEAT_S", 0.01)
    with leased(folder):
        with child(folder, host="far") as process:
            assert status(process) == BUSY
        assert holder(folder).pid == os.getpid()


def test_a_silent_holder_on_another_machine_is_waited_out(tmp_path, monkeypatch):
    folder = toy(tmp_path)
    path = leave_foreign_lease(folder, job="41")
    found = holder(folder)
    assert (found.host, found.job, found.local) == ("far", "41", False)
    assert not found.signal(signal.SIGTERM)  # Though a process here has that pid.
    with pytest.raises(Waited), leased(folder, refuse_to_wait):
        pass
    monkeypatch.setattr(lease, "BEAT_S", 0.01)
    with leased(folder, lambda: monkeypatch.setattr(lease, "EXPIRY_S", 0.05)):
        assert holder(folder).local and not path.exists()


def test_a_stop_signal_ends_the_wait(tmp_path, monkeypatch):
    folder = toy(tmp_path)
    leave_foreign_lease(folder)
    monkeypatch.setattr(lease.time, "sleep", lambda _: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(Interrupted):
        execute(folder)
    assert contents(folder).keys() == {"run.json"}


def test_a_run_that_finishes_during_the_wait_is_not_run_again(tmp_path, monkeypatch):
    folder = toy(tmp_path)
    path = leave_foreign_lease(folder)

    def finish_elsewhere(_):
        folder.result_file.write_text("theirs")
        path.rename(f"{path}.released")

    monkeypatch.setattr(lease.time, "sleep", finish_elsewhere)
    execute(folder, [watcher := Watcher()])
    assert folder.result_file.read_text() == "theirs" and not watcher.steps


@pytest.mark.parametrize(("skew", "age", "live"), [(3600, 0, True), (-3600, 120, False)])
def test_this_machines_clock_does_not_count(skew, age, live, tmp_path, monkeypatch):
    folder, now = toy(tmp_path), time.time()
    os.utime(leave_foreign_lease(folder), (now - age, now - age))
    monkeypatch.setattr(lease.time, "time", lambda: now + skew)
    assert (holder(folder) is not None) == live


def test_a_reused_pid_is_no_holder(tmp_path):
    folder = toy(tmp_path)
    leave_lease(folder, started="1")
    assert holder(folder) is None
    with leased(folder, refuse_to_wait):
        assert holder(folder).local


def test_a_requeued_job_takes_over_from_its_earlier_self_at_once(tmp_path, monkeypatch):
    folder = toy(tmp_path)
    leave_foreign_lease(folder, job="40_2", restarts=0)
    monkeypatch.setenv("SLURM_JOB_ID", "43")
    monkeypatch.setenv("SLURM_ARRAY_JOB_ID", "40")
    for task, restarts in [("2", "0"), ("3", "1")]:
        monkeypatch.setenv("SLURM_ARRAY_TASK_ID", task)
        monkeypatch.setenv("SLURM_RESTART_COUNT", restarts)
        with pytest.raises(Waited), leased(folder, refuse_to_wait):
            pass
    monkeypatch.setenv("SLURM_ARRAY_TASK_ID", "2")
    with leased(folder, refuse_to_wait):
        assert holder(folder).job == "40_2"


def test_looking_at_runs_imports_no_torch():
    code = "import sys, auditcp.runs.lease, auditcp.runs.folder; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
