"""Grids that come as lists of rows, laid on canvases."""

from itertools import chain
from typing import Any

import numpy as np

from auditcp.data.canvas import CELLS, COLOURS, PAD, SIDE, Pairs
from auditcp.data.formats.reading import Parsed

_PAD = bytes([PAD])
_COLOURS = bytes(range(COLOURS))


class Oversized(ValueError):
    """A sound grid that does not fit the canvas."""


def canvas(rows: Any, place: str) -> bytes:
    if type(rows) is not list or set(map(type, rows)) != {list} or not rows[0]:
        raise ValueError(f"{place} must be a list of rows of colours, not {rows!r:.40}")
    height, width = len(rows), len(rows[0])
    if set(map(len, rows)) != {width}:
        row = next(index for index, cells in enumerate(rows) if len(cells) != width)
        raise ValueError(
            f"{place}[{row}] makes the grid ragged: it has {len(rows[row])} cells, "
            f"and the first row has {width}"
        )
    lines = _plain_lines(rows) or _checked_lines(rows, place)
    if max(height, width) > SIDE:
        raise Oversized(f"{place} is {height}×{width}")
    return (_PAD * (SIDE - width)).join(lines).ljust(CELLS, _PAD)


def _plain_lines(rows: list[list[Any]]) -> list[bytes] | None:
    """Without a Python step for each cell. None if some cell needs a closer look."""
    if set(map(type, chain.from_iterable(rows))) != {int}:
        return None
    try:
        lines = list(map(bytes, rows))
    except ValueError:
        return None
    return None if b"".join(lines).translate(None, _COLOURS) else lines


def _checked_lines(rows: list[list[Any]], place: str) -> list[bytes]:
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, bool) or cell not in range(COLOURS):
                raise ValueError(f"{place}[{row}][{column}] is {cell!r:.40}, not a colour 0–9")
    return [bytes(map(int, cells)) for cells in rows]


class Tray:
    """Gathers one family's pairs."""

    def __init__(self) -> None:
        self._inputs, self._outputs = bytearray(), bytearray()
        self._tasks: list[int] = []

    def __len__(self) -> int:
        return len(self._tasks)

    def add_task(self, pairs: list[tuple[bytes, bytes]]) -> None:
        self._tasks += [len(self)] * len(pairs)
        for before, after in pairs:
            self._inputs += before
            self._outputs += after

    def parsed(self, name: str) -> Parsed:
        inputs, outputs = (
            np.frombuffer(cells, np.uint8).reshape(-1, SIDE, SIDE)
            for cells in (self._inputs, self._outputs)
        )
        return Parsed(name, Pairs(inputs, outputs), np.array(self._tasks))
