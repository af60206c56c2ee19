"""A survey of data, for the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from rich.cells import cell_len

from auditcp.cli.text import plain
from auditcp.data.formats.reading import Note
from auditcp.data.notices import EXAMPLES, counted, some

COUNTS = ("pairs", "units", "shared_units", "duplicates", "conflicts", "unchanged")
SIZES = ("input_sizes", "output_sizes")


def survey_lines(found: dict[str, Any], notes: list[Note]) -> Iterator[str]:
    families = found["families"]
    yield from _table(families)
    yield from note_lines(notes)
    for family in [each for each in families if each["conflicts"]][:EXAMPLES]:
        first, second = family["conflict_example"]
        yield plain(
            f"Conflict: pairs {first} and {second} of {family['name']} differ only in output"
        )
    yield ""
    totals = len(families), found["pairs"], found["units"]
    yield ", ".join(map(counted, totals, ("family", "pair", "independent unit"))) + "."
    failed = [note.what for note in notes if note.left_out and note.kind == "generator"]
    if failed:
        yield f"{len(families)} of {len(families) + len(failed)} generators pass. Of the others:"
        for reason, count in Counter(what.partition(":")[0] for what in failed).most_common():
            yield f"  {reason}: {count}"
    if found["too_small"]:
        yield plain(f"Too few units to train on: {some(found['too_small'])}.")
        yield 'A task is one unit. Save independent pairs as a plain list of {"input", "output"}.'


def note_lines(notes: Iterable[Note]) -> Iterator[str]:
    for place, what, count, kind in sorted(notes, key=lambda note: not note.left_out):
        if not count:
            yield plain(f"Note: {place} {what}")
        elif kind in ("pair", "task"):
            yield plain(f"Left out: {counted(count, kind)} of {place}: {what}")
        else:
            yield plain(f"Left out: {place} {what}")


def _table(families: list[dict[str, Any]]) -> Iterator[str]:
    rows = [["family", *(key.partition("_")[0] for key in (*COUNTS, *SIZES))]]
    for family in families:
        counts = (f"{family[key]:,}" for key in COUNTS)
        rows.append([plain(family["name"]), *counts, *(_span(family[key]) for key in SIZES)])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        padding = " " * (widths[0] - cell_len(name))
        yield "  ".join([name + padding, *map(str.rjust, cells, widths[1:])])


def _span(sizes: dict[str, list[int]]) -> str:
    return "×".join("–".join(map(str, dict.fromkeys(ends))) for ends in sizes.values())
