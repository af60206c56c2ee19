"""What an experiment offers, and what it is given to write to."""

from collections.abc import Callable
from typing import Any, Protocol

from numpy.typing import NDArray


class Workspace(Protocol):
    def restore(self) -> dict[str, Any] | None:
        """The last saved state, if any. Rows recorded after it are dropped."""

    def record(self, table: str, row: dict[str, Any]) -> None:
        """Append a row of plain values, which holds its `step`, to a table."""

    def checkpoint(self, state: Callable[[], dict[str, Any]], now: bool = False) -> None:
        """Mark a point to resume from. Saves when due, and raises if the run was told to stop."""

    def store(self, name: str, arrays: dict[str, NDArray[Any]]) -> None:
        """Keep arrays with the result."""


class Experiment(Protocol):
    """Built with the top-level settings that its constructor names."""

    def check(self) -> None:
        """Raise `SettingError` if the run could not start. Quick, and needs no GPU."""

    def fingerprint(self) -> str | None:
        """A digest of the data that is read from outside the code."""

    def run(self, workspace: Workspace) -> dict[str, Any]:
        """Compute, or continue to compute, the result."""
