import signal
import subprocess
from contextlib import contextmanager
from functools import partial

import pytest

from auditcp.runs.lease import leased
from tests.commands import AUDITCP, auditcp
from tests.runs.wandb.scripted import begun, finish, squares, until, write
from tests.runs.wandb.test_logger import logged


@contextmanager
def following(root):
    command = [*AUDITCP, "sync", root, "--follow"]
    # A suite that is started in the background inherits an ignored Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, preexec_fn=heed) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_sweep_is_sent_once_however_often_it_is_synced(tmp_path, server):
    folders = [finish(begun(tmp_path, seed=seed)) for seed in range(10)]
    begun(tmp_path, seed=10)
    done = auditcp("sync", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("Runs: 10 sent, 1 not started.\n")

    (folders[0].path / "wandb" / "receipt.json").unlink()
    (folders[0].path / "wandb" / "order.jsonl").unlink()
    assert auditcp("sync", tmp_path).stdout.endswith("1 sent, 9 up to date, 1 not started.\n")
    for seed, folder in enumerate(folders):
        run = server.run(folder)
        assert (run.config["seed"], run.curve("metrics/value")) == (seed, squares(9))
    assert len({run.fields["groupName"] for run in server.runs.values()}) == 1

    auditcp("sync", folders[0].path, "--project", "other", "--entity", "team")
    assert server.run(folders[0], "other", "team").curve("metrics/value") == squares(9)


def test_a_run_with_a_live_logger_is_left_to_it(tmp_path, server):
    folder = begun(tmp_path)
    write(folder, "metrics", range(4))
    with leased(folder), logged(folder):
        until(lambda: server.run(folder).history)
        assert auditcp("sync", tmp_path).stdout == "Runs: 1 being mirrored by another process.\n"
        finish(folder)
    assert auditcp("sync", tmp_path).stdout == "Runs: 1 up to date.\n"
    assert server.run(folder).curve("metrics/value") == squares(9)


def test_follow_keeps_up_through_a_requeue_and_ends_with_the_sweep(tmp_path, server):
    folder, queued = begun(tmp_path), begun(tmp_path, seed=1)
    with following(tmp_path) as follower:
        with leased(folder):
            for steps in (3, 6):
                write(folder, "metrics", range(steps))
                until(lambda steps=steps: len(server.run(folder).history) == steps)
        until(lambda: server.run(folder).preempting)
        with leased(folder):
            write(folder, "metrics", range(2))
            until(lambda: server.run(folder).summary["status"] == "running")
            finish(folder)
        finish(queued)
        out, err = follower.communicate(timeout=120)
    assert (follower.returncode, err) == (0, "")
    assert out.endswith("Runs: 2 sent.\n")
    assert [run.curve("metrics/value") for run in server.runs.values()] == [squares(9)] * 2


def test_a_logger_takes_over_from_a_follower_that_is_stopped(tmp_path, server):
    folder = begun(tmp_path)
    write(folder, "metrics", range(4))
    with leased(folder), following(tmp_path) as follower:
        until(lambda: server.run(folder).history)
        with logged(folder):
            follower.send_signal(signal.SIGINT)
            _, err = follower.communicate(timeout=120)
            finish(folder)
    assert (follower.returncode, len(err.splitlines())) == (130, 1)
    assert server.run(folder).curve("metrics/value") == squares(9)


def test_damaged_runs_are_named_and_the_rest_are_sent(tmp_path, server):
    good, bad_spec, bad_table = (finish(begun(tmp_path, seed=seed)) for seed in range(3))
    bad_spec.spec_file.write_text("{")
    bad_table.table_file("metrics").write_text("nonsense\n")
    done = auditcp("sync", tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert f"{bad_spec.spec_file} is damaged" in done.stdout
    assert f"{bad_table.table_file('metrics')} is damaged" in done.stdout
    assert server.run(good).curve("metrics/value") == squares(9)


@pytest.mark.parametrize(
    ("arguments", "variables", "said"),
    [
        (["."], {"WANDB_API_KEY": ""}, "not logged in"),
        (["."], {"WANDB_MODE": "offline"}, "set WANDB_MODE=online"),
        ([".", "--project", "a/b"], {}, "--project: must be"),
        (["missing"], {}, "no runs under missing"),
    ],
)
def test_refusals_are_one_line(tmp_path, server, monkeypatch, arguments, variables, said):
    finish(begun(tmp_path))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    done = auditcp("sync", *arguments, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert said in line
    assert (done.returncode, server.requests) == (2, [])
