"""Damaged files, full disks and failing parts."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
from contextlib import closing

import pytest
import torch

from auditcp.runs.checkpoints import load_checkpoint
from auditcp.runs.execute import DiskFullError, execute
from auditcp.runs.files import DamagedError, FormatError
from auditcp.runs.observers import Observer
from auditcp.runs.signals import Interrupted
from auditcp.runs.tables import TableWriter, read_up_to
from tests.commands import TINY, auditcp, planned
from tests.runs.toys import SQUARES, Watcher, assert_summed, contents, toy, toy_spec


def stop_at(folder, step, table="sums"):
    with pytest.raises(Interrupted):
        execute(folder, [Watcher(step, lambda: signal.raise_signal(signal.SIGTERM), table)])
    return folder


def resumed_steps(folder):
    execute(folder, [watcher := Watcher()])
    assert_summed(folder)
    return watcher.steps


@pytest.fixture
def stopped(tmp_path):
    """Checkpoints of steps 3 and 4."""
    return stop_at(toy(tmp_path), 4)


@pytest.mark.parametrize("length", [0, 100, 1000])
def test_a_truncated_checkpoint_gives_way_to_the_previous(length, stopped, caplog):
    os.truncate(stopped.checkpoint_file, length)
    assert resumed_steps(stopped) == [4, 5, 6]
    assert "checkpoint.pt is cut short or damaged; resuming from the previous" in caplog.text


def test_a_death_between_a_saves_two_renames_loses_nothing(stopped):
    stopped.checkpoint_file.replace(stopped.path / "checkpoint.previous.pt")
    assert resumed_steps(stopped) == [5, 6]


def test_a_damaged_checkpoint_never_becomes_the_fallback(stopped):
    for _ in range(2):
        os.truncate(stopped.checkpoint_file, 100)
        stop_at(stopped, 4)
    assert load_checkpoint(stopped.path / "checkpoint.previous.pt").state["step"] == 3


def test_with_no_intact_checkpoint_the_run_starts_again(stopped, caplog):
    for path in stopped.path.glob("*.pt"):
        os.truncate(path, 100)
    assert resumed_steps(stopped) == [1, 2, 3, 4, 5, 6]
    assert "starting the run again" in caplog.text


def test_a_flipped_bit_is_noticed_or_harmless(stopped):
    path, rng, noticed = stopped.checkpoint_file, random.Random(0), 0
    intact = path.read_bytes()
    for place in range(len(intact)):
        content = bytearray(intact)
        content[place] ^= 1 << rng.randrange(8)
        path.write_bytes(content)
        try:
            state = load_checkpoint(path).state
        except DamagedError:
            noticed += 1
        else:
            assert state.pop("ballast").tolist() == [1] * 8 and state == SQUARES[3]
    assert noticed


@pytest.mark.parametrize(
    ("damage", "first_step"),
    [
        (lambda path: os.truncate(path, path.stat().st_size - 3), 4),
        (lambda path: path.write_text(path.read_text().replace('"total": 5', '"total": 6')), 1),
        (lambda path: path.unlink(), 1),
    ],
    ids=["cut", "altered", "missing"],
)
def test_a_damaged_tables_rows_are_computed_again(damage, first_step, stopped, caplog):
    damage(stopped.table_file("sums"))
    assert resumed_steps(stopped)[0] == first_step
    assert "sums.jsonl is" in caplog.text


def test_a_table_that_gained_no_row_since_a_resume_is_still_marked_whole(tmp_path):
    path, earlier = tmp_path / "rows.jsonl", b'{"format": 1}\n{"step": 1}\n'
    with closing(TableWriter(path, lambda: None, earlier)) as writer:
        assert read_up_to(path, writer.commit()) == earlier


def test_half_a_row_is_no_row(stopped):
    with stopped.table_file("sums").open("a") as file:
        file.write('{"step": 5')
    assert list(stopped.rows("sums")) == SQUARES[:4] and stopped.last_step() == 4
    assert resumed_steps(stopped) == [5, 6]


def test_a_newer_checkpoint_is_refused_and_kept(stopped):
    torch.save({"format": 2}, stopped.checkpoint_file)
    before = contents(stopped)
    with pytest.raises(FormatError, match="has format 2"):
        execute(stopped)
    del before["interruption.json"]
    assert before.items() <= contents(stopped).items()


def test_a_newer_run_file_is_kept_and_a_damaged_one_replaced(tmp_path):
    folder = toy(tmp_path)
    folder.spec_file.write_text('{"format": 2}')
    with pytest.raises(FormatError, match="has format 2"):
        toy(tmp_path)
    folder.spec_file.write_text('{"form')
    assert toy(tmp_path).spec() == toy_spec(tmp_path)


def test_loading_a_checkpoint_executes_no_code(stopped, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    torch.save({"format": 1, "tables": {}, "state": MakesAFolder()}, stopped.checkpoint_file)
    with pytest.raises(FormatError, match="more than tensors and plain data"):
        execute(stopped)
    assert not (tmp_path / "made").exists()


def test_every_file_carries_its_format(stopped):
    records = [stopped.interruption()]
    execute(stopped)
    texts = [path.read_text() for path in stopped.path.glob("*.json")]
    texts += [path.read_text().splitlines()[0] for path in stopped.table_files()]
    texts += [path.read_text() for path in stopped.path.glob(".lease.*")]
    records += [*map(json.loads, texts), torch.load(stopped.checkpoint_file, weights_only=True)]
    assert [record["format"] for record in records] == [1] * 7


def test_a_finished_run_is_never_written_again(tmp_path):
    execute(folder := toy(tmp_path))
    before = contents(folder)
    execute(toy(tmp_path, every_s=5), [watcher := Watcher()])
    assert contents(folder) == before and not watcher.steps


@pytest.mark.parametrize("score", ["nan", "-inf"])
def test_a_result_that_is_not_finite_fails_by_name(score, tmp_path):
    folder = toy(tmp_path, score=score)
    with pytest.raises(ValueError, match="finite numbers only"):
        execute(folder)
    assert folder.failure()["cause"].endswith(f"figures.scores.0 is {score}")
    assert not folder.finished


@pytest.mark.parametrize("method", ["start", "row", "close"])
def test_a_failing_observer_costs_nothing(method, tmp_path, caplog):
    broken = Observer()
    setattr(broken, method, lambda *_: 1 / 0)
    execute(folder := toy(tmp_path), [first := Watcher(), broken, last := Watcher()])
    assert_summed(folder)
    assert first.steps == last.steps == [1, 2, 3, 4, 5, 6] and first.closed and last.closed
    assert caplog.text.count("ZeroDivisionError") == 1


def test_a_logger_that_cannot_be_built_costs_nothing(tmp_path, caplog):
    folder, spec = toy(tmp_path), toy_spec(tmp_path)
    spec.config["logger"] = {"_target_": "not_on_this_node.Logger"}
    folder.create(spec)
    execute(folder)
    assert_summed(folder)
    assert "The logger failed" in caplog.text


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(disk):
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free))


@pytest.mark.parametrize(
    ("table", "step", "redone"), [("sums", 4, [4, 5, 6]), ("end", 6, [])], ids=["save", "result"]
)
def test_a_full_disk_loses_no_saved_work(table, step, redone, small_disk):
    folder = toy(small_disk)
    for observers in ([Watcher(step, lambda: fill(small_disk), table)], []):
        with pytest.raises(DiskFullError, match="is full; saved work is intact"):
            execute(folder, observers)
        assert "is full" in folder.failure()["cause"]
    (small_disk / "filler").unlink()
    assert resumed_steps(folder) == redone


def test_a_file_size_limit_loses_no_saved_work(tmp_path):
    folder = stop_at(toy(tmp_path, ballast=1_000_000), 2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, limits[1]))
    try:
        with pytest.raises(DiskFullError):
            execute(folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "is full" in folder.failure()["cause"]
    assert resumed_steps(folder) == [3, 4, 5, 6]


def test_the_command_says_that_it_falls_back(tmp_path):
    folder = stop_at(planned(tmp_path, "checkpoint_every_s=0"), 11, table="metrics")
    os.truncate(folder.checkpoint_file, 1000)
    command = auditcp("run", *TINY, f"out={tmp_path}")
    assert command.returncode == 0 and "resuming from the previous checkpoint" in command.stderr
    assert [row["step"] for row in folder.rows("metrics")] == list(range(1, 13))
