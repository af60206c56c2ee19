"""The main tables on the terminal. A number is never cut short to fit."""

from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid

from auditcp.report.content import Report, Table
from auditcp.report.writers.text import Shown, printable, shown_rows, textual

GAP = 2
MAX_NOTES = 12
FOLDED_WIDTH = 24
"""Words wider than this may wrap to make room for numbers."""


def show(report: Report, console: Console) -> None:
    console.print(report.overview)
    _show_notes(report.notes, console)
    for name, section in report.sections.items():
        console.print()
        console.print(printable(f"{name}  {section.setting}".rstrip()), style="bold")
        _show_notes(section.notes, console)
        for table in section.tables:
            if table.shown == "everywhere":
                console.print(f"\n{printable(table.title)}", style="bold")
                console.print(table.caption, style="dim")
                for index, grid in enumerate(_grids(table, console.width)):
                    console.line(min(index, 1))
                    console.print(grid)


def _show_notes(notes: list[str], console: Console) -> None:
    for note in notes[:MAX_NOTES]:
        console.print(printable(note), style="yellow")
    if len(notes) > MAX_NOTES:
        console.print(f"The page has {len(notes) - MAX_NOTES} more notes.", style="yellow")


def _tight(cell: Shown) -> str:
    return cell.line().replace(" ± ", "±")


def _grids(table: Table, width: int) -> Iterator[Grid]:
    """As many as it takes to fit the numbers. Each repeats the columns of words."""
    rows = [[_tight(cell) for cell in row] for row in shown_rows(table)]
    is_text = textual(table)
    widths = {
        index: GAP + max(map(cell_len, [column.title, *(row[index] for row in rows)]))
        for index, column in enumerate(table.columns)
        if column.brief
    }
    words = [index for index in widths if is_text[index]]
    room = width + GAP - sum(min(widths[index], FOLDED_WIDTH + GAP) for index in words)
    parts: list[list[int]] = [[]]
    for index in (index for index in widths if not is_text[index]):
        if parts[-1] and sum(widths[i] for i in parts[-1]) + widths[index] > room:
            parts.append([])
        parts[-1].append(index)
    for part in parts:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        for index in words:
            grid.add_column(table.columns[index].title, overflow="fold")
        for index in part:
            grid.add_column(table.columns[index].title, justify="right", no_wrap=True)
        for row in rows:
            if not part or any(row[index] for index in part):
                grid.add_row(*(row[index] for index in [*words, *part]))
        yield grid
