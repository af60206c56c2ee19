"""Panels that fit finite pools, and stay samples from an equal mix of the families."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_UNITS = 3
PANEL_SHARE = 0.5
"""Of the smallest family's units. Training keeps the rest."""
SIDE_SHARE = 0.2
"""Of the panels' units, for each of the two that give way to the held-back panel."""


class Layout(NamedTuple):
    """Units in each whole panel, and in each source's slice."""

    held_back: int
    monitor: int
    reward: int
    slice: int
    dealt: bool = False
    """Whether held-back units are dealt out to the families. If not, each draws its own."""


def fewest_units(families: int) -> int:
    """One for each role; but between them, several families can share the last two."""
    return FEWEST_UNITS + (families == 1)


def fit(asked: Layout, families: int, units: int) -> Layout:
    """`units` are the smallest family's. It limits the others too, or it would count for less."""
    if units == FEWEST_UNITS:
        monitor = max(1, min(asked.monitor, families // 4))
        held_back = min(asked.held_back, families - monitor)
        return Layout(held_back, monitor, min(asked.reward, families), 1, dealt=True)
    held_back, monitor, reward = (math.ceil(total / families) for total in asked[:3])
    reward = max(reward, asked.slice)
    room = max(3, int(units * PANEL_SHARE))
    side = max(1, int(room * SIDE_SHARE))
    held_back = min(held_back, room - min(monitor, side) - min(reward, side))
    reward = min(reward, room - held_back - min(monitor, side))
    monitor = min(monitor, room - held_back - reward)
    # Drawing is safe if no family can plausibly be drawn more often than it can bear. That is
    # settled before the draw: to decide by its outcome would count against small families.
    mean = asked.held_back / families
    safe = mean <= held_back and mean + 8 * math.sqrt(mean) + 12 < units - monitor - reward
    return Layout(
        min(asked.held_back, held_back * families),
        min(asked.monitor, monitor * families),
        min(asked.reward, reward * families),
        min(asked.slice, reward),
        dealt=not safe,
    )


def deal(units: int, order: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each family's count, if the units go round the families in this order."""
    counts = np.full(len(order), units // len(order))
    counts[order[: units % len(order)]] += 1
    return counts
