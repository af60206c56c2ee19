"""What can be read off any input without learning, for its cells, its lines and as a whole."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditcp.data.canvas import COLOURS, PAD, Grids

RANKS = 4
"""Colours named by frequency: the commonest (the background), the second, third and rarest."""
KINDS = COLOURS + RANKS
"""A cell is of its colour's kind and of its rank's, but "foreground" replaces "background"."""
DIRECTIONS = 4
DISTANCES = (1, 2, 3, 5)
NAMED = 1 + DIRECTIONS + RANKS
"""Colours that a cell can name: its own, the next other one in each direction, the ranked."""
CELL_FACTS = KINDS + 16 + DIRECTIONS * (2 + len(DISTANCES)) + 2
LINE_FACTS = 3 * KINDS + 3
GRID_FACTS = 2 * COLOURS + 4

Flags = NDArray[np.bool_]


class Census(NamedTuple):
    counts: NDArray[np.int64]
    """Cells of each colour, [n, 10]."""
    ranked: NDArray[np.uint8]
    """[n, RANKS], `PAD` where a grid has too few colours."""
    kinds: NDArray[np.uint16]
    """One bit for each kind, [n, side, side]."""

    @classmethod
    def of(cls, grids: Grids) -> "Census":
        each = np.arange(len(grids))
        keys = grids + (PAD + 1) * each[:, None, None]
        counts = np.bincount(keys.ravel(), minlength=(PAD + 1) * len(grids)).reshape(-1, PAD + 1)
        counts[:, PAD] = 0
        order = np.argsort(-counts, axis=1, kind="stable")
        rarest = order[each, np.count_nonzero(counts, axis=1) - 1]
        ranked = np.column_stack([order[:, : RANKS - 1], rarest])
        ranked[counts[each[:, None], ranked] == 0] = PAD
        has_rank = np.arange(PAD + 1)[:, None] == ranked[:, None]
        has_rank[..., 0] ^= True
        bits = (1 << np.arange(PAD + 1)) + has_rank @ (1 << np.arange(COLOURS, KINDS))
        bits[:, PAD] = 0
        return cls(counts[:, :PAD], ranked.astype(np.uint8), bits.astype(np.uint16).ravel()[keys])

    def facts(self, shapes: NDArray[np.integer]) -> NDArray[np.float32]:
        """[n, GRID_FACTS], each of about unit size."""
        area = self.counts.sum(1, keepdims=True)
        foreground = area - self.counts.max(1, keepdims=True)
        colours = np.count_nonzero(self.counts, axis=1, keepdims=True)
        sizes = np.log1p(np.hstack([shapes, foreground, colours])) - (2.3, 2.3, 3, 1.5)
        shares = self.counts / area.clip(min=1)
        return np.hstack([np.sqrt(shares), self.counts > 0, sizes]).astype(np.float32)


def _unpacked(kinds: NDArray[np.uint16]) -> Flags:
    return kinds[..., None] & (1 << np.arange(KINDS, dtype=np.uint16)) != 0


def _next_other(grids: Grids) -> NDArray[np.int16]:
    """16 times the distance to the next other colour, plus that colour, [DIRECTIONS, n, …]."""
    views = np.stack([grids, grids[:, ::-1], grids.mT, grids.mT[:, ::-1]])
    before = np.full_like(views, PAD)
    before[:, :, 1:] = views[:, :, :-1]
    steps = 16 * np.arange(grids.shape[1], dtype=np.int16)[:, None]
    changes = np.maximum.accumulate((steps + before) * (before != views), axis=2)
    up, down, left, right = steps + 16 - (changes & ~15) + (changes & 15)
    return np.stack([up, down[:, ::-1], left.mT, right[:, ::-1].mT])


def cell_facts(grids: Grids, census: Census, windows: Grids) -> tuple[Flags, NDArray[np.uint8]]:
    """Facts, [cells, CELL_FACTS], and named colours, [cells, 1 + DIRECTIONS], of content cells."""
    cells = np.flatnonzero(grids != PAD)
    own, around = windows[:, 4:5], np.delete(windows, 4, axis=1)
    background = census.ranked[cells // grids[0].size, :1]
    nearest = _next_other(grids).reshape(DIRECTIONS, -1).T[cells]
    seen, distances = (nearest & 15).astype(np.uint8), nearest >> 4
    facts = [
        _unpacked(census.kinds.ravel()[cells]),
        around != own,
        (around != background) & (around != PAD),
        seen == PAD,
        seen == background,
        *(distances <= distance for distance in DISTANCES),
        (seen[:, ::2] == seen[:, 1::2]) & (seen[:, ::2] != PAD),
    ]
    return np.hstack(facts), np.hstack([own, seen])


class Lines(NamedTuple):
    """Rows and then columns, [n, 2, side, …]."""

    here: Flags
    """The kinds of cell in each line."""
    earlier: Flags
    later: Flags
    inside: Flags
    mixed: Flags
    """It has more than one colour."""
    new: Flags
    """It differs from the line before."""

    @classmethod
    def of(cls, grids: Grids, census: Census) -> "Lines":
        kinds = np.stack([np.bitwise_or.reduce(census.kinds, axis) for axis in (2, 1)], axis=1)
        earlier, later = np.zeros((2, *kinds.shape), np.uint16)
        earlier[..., 1:] = np.bitwise_or.accumulate(kinds[..., :-1], axis=2)
        later[..., -2::-1] = np.bitwise_or.accumulate(kinds[..., :0:-1], axis=2)
        lines, inside = np.stack([grids, grids.mT], axis=1), kinds != 0
        new = inside.copy()
        new[..., 1:] &= (lines[:, :, 1:] != lines[:, :, :-1]).any(-1)
        mixed = np.bitwise_count(kinds % (1 << COLOURS)) > 1
        flags = (flag[..., None] for flag in (inside, mixed, new))
        return cls(*map(_unpacked, (kinds, earlier, later)), *flags)

    def facts(self) -> Flags:
        return np.concatenate(self, axis=-1)
