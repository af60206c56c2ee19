"""Ways to lay an input's lines out as an output's. A source learns which ones it follows."""

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import COLOURS, SIDE
from auditcp.models.compact.facts import KINDS, Census, Lines

SCALES = (2, 3, 4)
SHIFTS = (-3, -2, -1, 1, 2, 3)


def _geometric() -> NDArray[np.uint8]:
    """The input line for each input length and output line, or SIDE, [0–30, 30, routes]."""
    length, line = np.meshgrid(np.arange(SIDE + 1).clip(min=1), np.arange(SIDE), indexing="ij")
    unfolded = np.minimum(line % (2 * length), (-1 - line) % (2 * length))
    routes = np.stack(
        [
            *(line, length - 1 - line, unfolded, length - 1 - unfolded),
            *(line % length, line // length, line + (length + 1) // 2, 0 * line, length - 1),
            *(line + shift for shift in SHIFTS),
            *(line // scale for scale in SCALES),
            *(line * scale for scale in SCALES),
        ],
        axis=-1,
    )
    return np.where((routes >= 0) & (routes < length[..., None]), routes, SIDE).astype(np.uint8)


_GEOMETRIC = _geometric()
GEOMETRIC = _GEOMETRIC.shape[-1]
SELECTIONS = 3 * KINDS + 2
ROUTES = GEOMETRIC + SELECTIONS
SIDE_LENGTHS = 2 + 2 * len(SCALES) + len(SHIFTS) + SELECTIONS
LENGTHS = 2 * SIDE_LENGTHS + COLOURS + 3


def selections(lines: Lines) -> NDArray[np.bool_]:
    """Sets of lines, [n, 2, side, SELECTIONS]: with a kind of cell, within its box, and so on."""
    between = lines.earlier & lines.later
    return np.concatenate([lines.here, lines.here | between, between, lines.mixed, lines.new], -1)


def routes(shapes: NDArray[np.integer], selected: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The input line for each output line, or `side` for none, [n, 2, side, ROUTES]."""
    side = selected.shape[2]
    picked = np.where(selected, np.arange(side, dtype=np.uint16)[:, None], side)
    in_order = np.sort(picked, axis=2).astype(np.uint8)
    return np.concatenate([_GEOMETRIC[shapes, :side].clip(max=side), in_order], axis=-1)


def lengths(
    shapes: NDArray[np.integer], selected: NDArray[np.bool_], census: Census
) -> NDArray[np.int64]:
    """Candidates for an output's side, or 0, [n, LENGTHS]. The input's height is the first."""
    side = shapes[..., None]
    by_side = [side, side**2, side * SCALES, side // SCALES, side + SHIFTS, selected.sum(2)]
    colours = np.count_nonzero(census.counts, axis=1)
    foreground = census.counts.sum(1) - census.counts.max(1)
    counts = census.counts, colours, colours - 1, foreground
    found = np.column_stack([np.concatenate(by_side, -1).reshape(len(shapes), -1), *counts])
    return np.where((found > 0) & (found <= SIDE), found, 0)
