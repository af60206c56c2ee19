"""Writes a report's files, and touches no file that an earlier report did not write."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from auditcp.report.content import Report
from auditcp.report.writers.data import as_csv, as_json
from auditcp.report.writers.figures import draw_all
from auditcp.report.writers.latex import as_latex
from auditcp.report.writers.page import as_html
from auditcp.runs.files import read_json, replacing, write_json
from auditcp.settings import SettingError

PAGE = "report.html"
SUMMARY = "summary.json"
PARTS = "report"
MANIFEST = ".report.json"
"""The digests of the files that reports wrote here, by name."""


def render(report: Report) -> dict[str, bytes]:
    """Every file, by its path within the destination."""
    drawn = {name: draw_all(section.figures) for name, section in report.sections.items()}
    files = {}
    for name, section in report.sections.items():
        for table in section.tables:
            files[f"{PARTS}/{name}-{table.name}.csv"] = as_csv(table).encode()
            if table.shown != "files":
                files[f"{PARTS}/{name}-{table.name}.tex"] = as_latex(table).encode()
        for figure, formats in drawn[name].items():
            files[f"{PARTS}/{name}-{figure}.pdf"] = formats.pdf
    return files | {SUMMARY: as_json(report).encode(), PAGE: as_html(report, drawn).encode()}


def publish(files: Mapping[str, bytes], destination: Path) -> None:
    """Replace the last report. Changes nothing if that would cost a file of the user's."""
    manifest = destination / MANIFEST
    ours: dict[str, list[str]] = read_json(manifest).get("files", {}) if manifest.exists() else {}
    new = {name: [_digest(content)] for name, content in files.items()}
    known = {name: sorted({*ours.get(name, []), *new.get(name, [])}) for name in ours | new}

    def is_ours(name: str) -> bool:
        path = destination / name
        return path.is_file() and _digest(path.read_bytes()) in known[name]

    for name in files:
        if (destination / name).exists() and not is_ours(name):
            problem = "was edited, or is not from a report; move it, or write elsewhere with --to"
            raise SettingError(str(destination / name), problem)
    (destination / PARTS).mkdir(parents=True, exist_ok=True)
    write_json(manifest, {"files": known})  # Cut short after this, either version is ours.
    for name, content in files.items():
        with replacing(destination / name) as file:
            file.write(content)
    for name in ours.keys() - new.keys():
        if Path(name).parent == Path(PARTS) and is_ours(name):
            (destination / name).unlink()
    write_json(manifest, {"files": new})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
