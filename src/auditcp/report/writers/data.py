"""Tables at full precision, for programs and spreadsheets: CSV and summary.json."""

import csv
import io
import json
from typing import Any

from auditcp.report.content import Report, Table
from auditcp.report.stats import CONFIDENCE, Estimate
from auditcp.report.writers.text import printable
from auditcp.runs.files import FORMAT


def as_csv(table: Table) -> str:
    """An estimate takes one column for each of its fields, such as `audit.loss.sd`."""
    parts: dict[str, dict[str, None]] = {column.name: {} for column in table.columns}
    rows = []
    for record in _records(table):
        row = {}
        for name, cell in record.items():
            fields = {f"{name}.{k}": v for k, v in cell.items()} if isinstance(cell, dict) else {}
            parts[name].update(dict.fromkeys(fields))
            row.update(fields or {name: cell})
        rows.append(row)
    header = [field for name, fields in parts.items() for field in fields or [name]]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows([_inert(row.get(name)) for name in header] for row in rows)
    return text.getvalue()


def as_json(report: Report) -> str:
    experiments = {
        name: {
            "notes": section.notes,
            "tables": {table.name: _records(table) for table in section.tables},
        }
        for name, section in report.sections.items()
    }
    summary = {"confidence": CONFIDENCE, "notes": report.notes, "experiments": experiments}
    return json.dumps({"format": FORMAT, **summary}, indent=1) + "\n"


def _records(table: Table) -> list[dict[str, Any]]:
    return [
        {
            column.name: vars(cell) if isinstance(cell, Estimate) else cell
            for column, cell in zip(table.columns, row, strict=True)
        }
        for row in table.rows
    ]


def _inert(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
