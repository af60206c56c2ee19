"""Cells as people read them, for the terminal, the page and LaTeX."""

from typing import NamedTuple

from auditcp.report.content import Cell, Table
from auditcp.report.stats import Difference, Estimate


class Shown(NamedTuple):
    """A cell's text, in parts that a writer may style or leave out."""

    value: str
    interval: str = ""
    tally: str = ""
    """Wins, or the number of seeds where it is not the row's."""
    is_difference: bool = False

    def line(self) -> str:
        """A difference is read by its interval. A mean has its sd instead."""
        parts = (self.value, self.interval if self.is_difference else "", self.tally)
        return " ".join(filter(None, parts))


def printable(text: str) -> str:
    """Spells out control characters, which could drive a terminal or end a line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def shown_rows(table: Table) -> list[list[Shown]]:
    names = [column.name for column in table.columns]
    rows = []
    for row in table.rows:
        seeds = row[names.index("seeds")] if "seeds" in names else None
        rows.append(
            [_shown(cell, c.format, seeds) for cell, c in zip(row, table.columns, strict=True)]
        )
    return rows


def textual(table: Table) -> list[bool]:
    """For each column, whether it holds words, which align to the left."""
    return [any(isinstance(row[i], str) for row in table.rows) for i in range(len(table.columns))]


def _shown(cell: Cell, spec: str, seeds: Cell) -> Shown:
    if cell is None or isinstance(cell, str):
        return Shown(printable(cell or ""))
    if not isinstance(cell, Estimate):
        return Shown(f"{cell:,}" if isinstance(cell, int) else format(cell, spec))
    mean = format(cell.mean, spec)
    interval = "" if cell.low is None else f"[{cell.low:{spec}}, {cell.high:{spec}}]"
    if isinstance(cell, Difference):
        ties = f" ({cell.ties} tied)" if cell.ties else ""
        return Shown(mean, interval, f"{cell.wins}/{cell.n}{ties}", is_difference=True)
    value = mean if cell.sd is None else f"{mean} ± {cell.sd:{spec.lstrip('+')}}"
    return Shown(value, interval, "" if seeds in (None, cell.n) else f"(n={cell.n})")
