"""One HTML page that needs no other file, no script and no network."""

import base64
from collections.abc import Mapping
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from auditcp.report.content import Report, Table
from auditcp.report.writers.figures import Drawn
from auditcp.report.writers.text import printable, shown_rows, textual


def as_html(report: Report, drawn: Mapping[str, Mapping[str, Drawn]]) -> str:
    """`drawn` is by section, then by figure."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        printable=printable,
        shown_rows=shown_rows,
        textual=textual,
        base64=lambda content: base64.b64encode(content).decode(),
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(report=report, drawn=drawn)
