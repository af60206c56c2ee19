import os
import subprocess

from tests.commands import AUDITCP, planned


def test_the_files_are_written_though_the_reader_of_the_tables_has_gone(tmp_path):
    planned(tmp_path)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed:
        done = subprocess.run([*AUDITCP, "report", tmp_path], stdout=closed, stderr=subprocess.PIPE)
    assert b"Traceback" not in done.stderr
    assert (tmp_path / "report.html").exists()
