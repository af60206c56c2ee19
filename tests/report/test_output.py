import json
import os
import re

import pytest

from auditcp.cli.report import write_report
from auditcp.report import output
from auditcp.report.build import build_report
from auditcp.report.output import publish, render
from auditcp.settings import SettingError
from tests.commands import auditcp


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.name != output.MANIFEST)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def test_the_command_writes_a_whole_repeatable_report_without_torch(tmp_path, copier):
    runs, to = tmp_path / "runs", tmp_path / "paper" / "results"
    for policy, loss in (("audit_cp", 1.0), ("uniform", 2.0)):
        for seed in range(2):
            copier.finished(runs, seed, policy, {"audit.loss": loss + seed})
    done = auditcp("report", runs, "--to", to, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0, done.stderr
    imported = re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE)
    assert "matplotlib" in imported and "torch" not in imported
    assert "1.500±0.707" in done.stdout

    files = contents(to)
    assert files == render(build_report(runs))
    assert {"report/train-paired.csv", "report/train-results.tex"} <= files.keys()
    tables = json.loads(files["summary.json"])["experiments"]["train"]["tables"]
    assert tables["paired"][0]["audit.loss"]["wins"] == 2
    page = files["report.html"].decode()
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    pictures = [link for link in links if link.startswith("data:image/svg+xml")]
    assert len(pictures) == sum(name.endswith(".pdf") for name in files) == 8
    assert all(f'id="{link[1:]}"' in page for link in links if link not in pictures)


def test_a_sweep_with_nothing_finished_still_gets_a_report(tmp_path, copier, capsys):
    copier.planned(tmp_path, 3)
    write_report(tmp_path, None, None)
    assert "Unfinished: seed 3" in capsys.readouterr().out
    assert "Unfinished: seed 3" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("directory", "to", "against", "message"),
    [
        ("absent", "new", None, "is not a folder"),
        ("empty", "new", None, "holds no runs"),
        ("runs", "new", "nonsense", "--against: 'nonsense'"),
        ("runs", "file", None, "cannot write to"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, copier, capsys, directory, to, against, message):
    copier.planned(tmp_path / "runs", 0)
    (tmp_path / "empty").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit):
        write_report(tmp_path / directory, tmp_path / to, against)
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "new").exists()


def test_a_new_report_removes_its_own_stale_files_and_no_others(tmp_path):
    publish({"report.html": b"1", "report/old.csv": b"1", "report/edited.tex": b"1"}, tmp_path)
    (tmp_path / "report/edited.tex").write_bytes(b"mine")
    (tmp_path / "report/notes.csv").write_bytes(b"mine")
    publish({"report.html": b"2"}, tmp_path)
    mine = {"report/edited.tex": b"mine", "report/notes.csv": b"mine"}
    assert contents(tmp_path) == {"report.html": b"2", **mine}


@pytest.mark.parametrize("earlier", [{}, {"summary.json": b"1"}])
def test_a_users_file_in_the_way_stops_everything(tmp_path, earlier):
    publish(earlier, tmp_path)
    (tmp_path / "summary.json").write_bytes(b"mine")
    with pytest.raises(SettingError, match=r"summary\.json"):
        publish({"report.html": b"2", "summary.json": b"2"}, tmp_path)
    assert contents(tmp_path) == {"summary.json": b"mine"}


def test_a_report_that_was_cut_short_can_be_replaced(tmp_path):
    publish({"report/a.csv": b"1", "report/b.csv": b"1"}, tmp_path)
    with pytest.raises(OSError):
        publish({"report/a.csv": b"2", "absent/c": b"2", "report/b.csv": b"2"}, tmp_path)
    assert contents(tmp_path) == {"report/a.csv": b"2", "report/b.csv": b"1"}
    publish({"report/a.csv": b"3"}, tmp_path)
    assert contents(tmp_path) == {"report/a.csv": b"3"}
