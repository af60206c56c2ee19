"""`auditcp report`"""

from pathlib import Path

from rich.console import Console

from auditcp.cli.exits import fail
from auditcp.launch.imports import lasting_imports
from auditcp.report.build import build_report
from auditcp.report.content import Report
from auditcp.report.writers.terminal import show
from auditcp.report.writers.text import printable
from auditcp.runs.files import FormatError
from auditcp.settings import SettingError


def write_report(directory: Path, to: Path | None, against: str | None) -> None:
    try:
        report = build_report(directory, against)
    except SettingError as error:
        fail(printable(str(error)), 2)
    try:  # Tables first, since drawing takes most of the time.
        show(report, Console(markup=False, highlight=False, emoji=False))
    finally:  # A pipe that closes, as into `head`, must not leave the old files.
        _write_files(report, to or directory)


def _write_files(report: Report, destination: Path) -> None:
    with lasting_imports():
        from auditcp.report.output import PAGE, PARTS, publish, render

    try:
        publish(render(report), destination)
    except (SettingError, FormatError) as error:
        fail(printable(str(error)))
    except OSError as error:
        problem = f"cannot write to {destination}: {error.strerror}; --to picks another place"
        fail(printable(problem))
    print(f"\nPage: {printable(str(destination / PAGE))}")
    print(f"CSV, LaTeX and PDF: {printable(str(destination / PARTS))}")
