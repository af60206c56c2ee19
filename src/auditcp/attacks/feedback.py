"""An attacker's only view of the reused panel: it sets offsets, and is told released gains."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from auditcp.attacks.panels import Offsets, Panel
from auditcp.audit.loss import Losses
from auditcp.audit.releases import Changes, Release


class OutOfQueries(RuntimeError):
    """An attacker asked more than its budget allows."""


class _Amended:
    """Changes with a known total, of which one unit's is replaced."""

    __slots__ = ("change", "changes", "total", "unit")

    def __init__(self, changes: Losses, total: float, unit: int, change: float) -> None:
        self.changes, self.unit, self.change = changes, unit, change
        self.total = total + (change - changes.item(unit))

    def mean(self) -> float:
        return self.total / len(self.changes)

    def __array__(self, dtype: None = None, copy: bool | None = None) -> Losses:
        changes = self.changes.copy()
        changes[self.unit] = self.change
        return changes


class Feedback:
    """`keep` and `stand` set the standing offsets, at first zero, and tell nothing.

    No query is final, as `one_shot` speaks only when the offsets have been handed in.
    """

    def __init__(self, panel: Panel, release: Release, budget: int) -> None:
        self.shape = panel.shape
        self.left = budget
        self._panel = panel
        self._release = release
        self._changes = np.zeros(len(panel.initial))
        self._total = 0.0

    def ask(self, offsets: Offsets) -> float:
        """The released gain of `offsets`. Costs a pass over the panel's cells."""
        return self._tell(self._changes_under(offsets))

    def probe(self, unit: int, row: Offsets) -> float:
        """The released gain of the standing offsets with one unit's row replaced."""
        return self._tell(self._amended(unit, row))

    def menu(self, rows: Offsets) -> Callable[[NDArray[np.integer]], float]:
        """A way to ask about offsets that take one of `rows` for each unit, by its index.

        Each row is scored once, so a query costs a pass over the units and not their cells.
        """
        spread = (np.broadcast_to(row, self.shape) for row in rows)
        table = np.stack([self._changes_under(offsets) for offsets in spread], axis=1)
        starts = np.arange(len(table)) * len(rows)
        return lambda choices: self._tell(table.take(starts + choices))

    def keep(self, unit: int, row: Offsets) -> None:
        amended = self._amended(unit, row)
        self._changes[unit], self._total = amended.change, amended.total

    def stand(self, offsets: Offsets) -> None:
        self._changes = self._changes_under(offsets)
        self._total = float(self._changes.sum())

    def _changes_under(self, offsets: Offsets) -> Losses:
        return self._panel.losses(offsets) - self._panel.initial

    def _amended(self, unit: int, row: Offsets) -> _Amended:
        change = self._panel.loss(unit, row) - self._panel.initial.item(unit)
        return _Amended(self._changes, self._total, unit, change)

    def _tell(self, changes: Changes) -> float:
        if self.left <= 0:
            raise OutOfQueries
        self.left -= 1
        return -self._release.level(changes, False)
