"""A table as a `tabular` for booktabs, to be `\\input` into a float of the user's own."""

import re

from auditcp.report.content import Table
from auditcp.report.writers.text import Shown, printable, shown_rows, textual

SYMBOLS = {
    "±": "pm",
    "α": "alpha",
    "Γ": "Gamma",
    "Δ": "Delta",
    "δ": "delta",
    "ε": "varepsilon",
    "ω": "omega",
}
ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # At the start of a row these would be read as options of the line break before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {character: f"${character}$" for character in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # pdfLaTeX stops at Greek letters and the like.
    | {letter: f"$\\{name}$" for letter, name in SYMBOLS.items()}
    | {"₂": "$_2$", "−": "$-$"}
)


def as_latex(table: Table) -> str:
    """Has the terminal's columns, since all of them would not fit a page."""
    is_text = textual(table)
    kept = [index for index, column in enumerate(table.columns) if column.brief]
    header = [_escaped(table.columns[index].title) for index in kept]
    rows = [[_cell(row[index], is_text[index]) for index in kept] for row in shown_rows(table)]
    lines = [
        f"% {printable(table.title)}. {printable(table.caption)}",
        rf"\begin{{tabular}}{{{''.join('l' if is_text[index] else 'r' for index in kept)}}}",
        r"\toprule",
        _line(header),
        r"\midrule",
        *map(_line, rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    """Two hyphens in a name stay two, and do not become a dash."""
    return re.sub("-(?=-)", "-{}", printable(text).translate(ESCAPES)).replace("–", "--")


def _cell(cell: Shown, is_text: bool) -> str:
    text = _escaped(cell.line())
    return text if is_text else re.sub(r"(?<!e)-", "$-$", text)


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
