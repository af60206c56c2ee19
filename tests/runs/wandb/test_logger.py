import io
import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from auditcp.data.drawing import draw
from auditcp.runs.files import write_json
from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import holder
from auditcp.runs.signals import StopRequest
from auditcp.runs.wandb.logger import LONGEST_WAIT_S, WandbLogger
from auditcp.settings import SettingError
from tests.commands import auditcp, finished, planned
from tests.runs.wandb.scripted import begun, finish, squares, until, write
from tests.runs.wandb.stand_in import KEY

PATIENT = LONGEST_WAIT_S
"""For a loaded machine."""


@contextmanager
def logged(folder, wait_s=PATIENT):
    logger = WandbLogger(wait_s=wait_s)
    logger.start(folder)
    try:
        yield logger
    finally:
        logger.close()


def only_line(capfd):
    out, err = capfd.readouterr()
    assert not out
    (line,) = err.splitlines()
    return line


def offline_curve(folder):
    (run,) = folder.path.glob("wandb/offline-run-*")
    command = [sys.executable, "-m", "wandb", "leet", "history", "--keys", "metrics/value", run]
    rows = json.loads(subprocess.check_output(command))["rows"]
    return [(row["step"], row["metrics/value"]) for row in rows]


def test_a_real_run_is_mirrored_and_nothing_private_is(tmp_path, server, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WANDB_PROJECT", "mine")
    monkeypatch.setenv("WANDB_TAGS", "first,try")
    monkeypatch.setenv("WANDB_RUN_ID", "would-merge-all-seeds")
    folder = finished(tmp_path / "out", "logger=wandb", f"logger.wait_s={PATIENT}")

    assert only_line(capfd) == f"W&B: {server.url}/someone/mine/runs/{folder.spec().id}"
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    run, result = server.run(folder, "mine"), folder.result()
    for table, key in (("metrics", "reward_total"), ("monitor", "loss")):
        assert run.curve(f"{table}/{key}") == [(r["step"], r[key]) for r in folder.rows(table)]
    for source, steps in result["allocation"].items():
        assert run.curve(f"monitor/share/{source}")[-1] == (12, steps / 12)
    assert run.summary["certificate/lower_bound"] == result["certificate"]["lower_bound"]
    assert (run.summary["status"], run.exit_code) == ("finished", 0)
    assert (run.config["steps"], run.fields["tags"]) == (12, ["first", "try"])

    with np.load(folder.path / "examples.npz") as stored:
        last = draw([stored[name][-1:] for name in ("inputs", "outputs", "predictions")])
    pictures = run.history[-1]["examples"]["filenames"]
    assert np.array_equal(Image.open(io.BytesIO(run.files[pictures[-1]])), last)
    assert set(run.files) == {*pictures, "config.yaml", "wandb-summary.json"}
    sent = b"".join(body for _, body in server.requests)
    for private in (str(tmp_path), sys.prefix, "output.log", json.dumps(socket.gethostname())):
        assert private.encode() not in sent

    auditcp("dashboard")
    (view,) = server.views.values()
    plotted = re.findall(r'"metrics":\["(.*?)"\]', view["spec"])
    assert "monitor/steps_per_s" in plotted
    assert set(plotted) <= set(run.summary)


def test_curves_continue_across_a_requeue(tmp_path, server):
    folder = begun(tmp_path)
    write(folder, "metrics", range(6))
    write(folder, "monitor", [0, 4])
    with logged(folder):
        pass
    run = server.run(folder)
    assert (run.summary["status"], run.preempting) == ("interrupted", True)

    write(folder, "metrics", range(3))
    write(folder, "monitor", [0])
    with logged(folder):  # Stopped again before it has anything new.
        pass
    with logged(folder):
        until(lambda: run.summary["status"] == "running")
        write(folder, "monitor", [0, 4, 8])
        finish(folder)
    assert run.curve("metrics/value") == squares(9)
    assert run.curve("monitor/value") == [(0, 0), (4, 16), (8, 64)]
    assert len(server.runs) == 1


def test_a_failure_is_marked_and_its_text_stays_here(tmp_path, server):
    folder = begun(tmp_path)
    with logged(folder):
        write_json(folder.failure_file, {"cause": "/secret is missing", "traceback": "/secret"})
    run = server.run(folder)
    assert (run.summary["status"], run.exit_code, run.preempting) == ("failed", 1, False)
    assert not any(b"secret" in body for _, body in server.requests)


def test_without_a_key_it_logs_offline_and_says_so(tmp_path, server, capfd, monkeypatch):
    monkeypatch.delenv("WANDB_API_KEY")
    monkeypatch.delenv("WANDB_ERROR_REPORTING")
    folder = begun(tmp_path / "my runs")
    write(folder, "metrics", range(5))
    with logged(folder):
        pass
    assert only_line(capfd).endswith(f"wandb login && auditcp sync '{tmp_path}/my runs'")

    monkeypatch.setenv("WANDB_API_KEY", KEY)
    monkeypatch.setenv("WANDB_MODE", "offline")
    with logged(folder):
        finish(folder)
    assert capfd.readouterr() == ("", "")
    assert not server.requests
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    assert offline_curve(folder) == squares(9)


def test_a_key_from_wandb_login_is_used(tmp_path, server, monkeypatch):
    monkeypatch.delenv("WANDB_API_KEY")
    netrc = tmp_path / "netrc"
    netrc.write_text(f"machine {server.url.removeprefix('http://')} login user password {KEY}")
    monkeypatch.setenv("NETRC", str(netrc))
    folder = begun(tmp_path, logger={"project": "p", "entity": "team"})
    with logged(folder):
        finish(folder)
    assert server.run(folder, "p", "team").curve("metrics/value") == squares(9)


def test_disabled_does_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "disabled")
    with logged(folder := begun(tmp_path)):
        pass
    assert not (folder.path / "wandb").exists()


def test_a_silent_network_is_given_up_on(tmp_path, server, capfd, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with logged(folder := begun(tmp_path), wait_s=0.1):
            connection, _ = silent.accept()
            finish(folder)
        assert f"To catch up: auditcp sync {tmp_path}" in only_line(capfd)
        with connection:
            connection.settimeout(60)
            while connection.recv(4096):  # It ends with wandb-core, which must not be left behind.
                pass


def test_a_refused_key_gives_one_line(tmp_path, server, capfd):
    server.refuse = lambda path, body: 401
    with logged(folder := begun(tmp_path)):
        finish(folder)
    assert only_line(capfd).startswith(f"W&B: cannot log in to {server.url}")


def drop_connections(server, folder):
    server.refuse = lambda path, body: 0


def refuse_rows(server, folder):
    server.refuse = lambda path, body: 400 if path.endswith("file_stream") else None


def terminate_as_slurm_does(server, folder):
    sidecar = holder(RunFolder(folder.path / "wandb")).pid
    tasks = Path(f"/proc/{sidecar}/task").glob("*/children")
    (core,) = (int(pid) for task in tasks for pid in task.read_text().split())
    for pid in (sidecar, core):
        os.kill(pid, signal.SIGTERM)


@pytest.mark.parametrize(
    ("mishap", "wait_s"),
    [(drop_connections, 0.1), (refuse_rows, PATIENT), (terminate_as_slurm_does, 1)],
)
def test_after_a_mishap_sync_sends_just_what_is_missing(tmp_path, server, capfd, mishap, wait_s):
    folder = begun(tmp_path)
    write(folder, "metrics", range(4))
    with logged(folder, wait_s):
        until(lambda: len(server.run(folder).history) == 4)
        mishap(server, folder)
        finish(folder)
    _url, warning = capfd.readouterr().err.splitlines()
    assert "To catch up: auditcp sync" in warning

    server.refuse = lambda path, body: None
    assert auditcp("sync", tmp_path).stdout.endswith("Runs: 1 sent.\n")
    assert server.run(folder).curve("metrics/value") == squares(9)
    assert server.run(folder).summary["audit/loss"] == 0.25


def test_a_short_outage_heals_by_itself(tmp_path, server, capfd, monkeypatch):
    monkeypatch.setenv("WANDB__FILE_STREAM_RETRY_WAIT_MIN_SECONDS", "1")
    outage = [0]
    server.refuse = lambda path, body: outage.pop() if outage and b"history.jsonl" in body else None
    with logged(folder := begun(tmp_path)):
        finish(folder)
    assert not outage
    assert only_line(capfd).startswith(f"W&B: {server.url}")
    assert server.run(folder).curve("metrics/value") == squares(9)


def test_a_signal_ends_the_wait_for_a_stuck_upload(tmp_path, server, capfd):
    def refuse_the_end(path, body):
        if b'"complete":true' in body:
            os.kill(os.getpid(), signal.SIGUSR2)
            server.refuse = lambda path, body: 503
            return 503

    server.refuse = refuse_the_end
    with StopRequest() as stop, logged(folder := begun(tmp_path)):
        finish(folder)
    assert "W&B: stopped early" in capfd.readouterr().err
    assert stop.received == [signal.SIGUSR2]


@pytest.mark.parametrize("bad", ["project=a/b", "project=7", "entity=[a]", "wait_s=-1"])
def test_bad_settings_are_named_at_planning(tmp_path, bad):
    with pytest.raises(SettingError, match=f"^logger.{bad.partition('=')[0]}: must be"):
        planned(tmp_path, "logger=wandb", f"logger.{bad}")


def test_the_logger_does_not_import_wandb_nor_sync_torch():
    check = (
        "import sys, auditcp.runs.wandb.logger; assert 'wandb' not in sys.modules;"
        "import auditcp.cli.sync, auditcp.runs.wandb.sync; assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
