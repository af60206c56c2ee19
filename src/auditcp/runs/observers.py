"""Observers watch a run: a progress bar, a logger. They see recorded rows, never a panel."""

from typing import Any

from auditcp.runs.folder import RunFolder


class Observer:
    """Does nothing, which makes it `logger=none` too."""

    def start(self, folder: RunFolder) -> None:
        """The run starts or resumes. Its tables hold the rows up to the step that it resumes at."""

    def row(self, table: str, row: dict[str, Any]) -> None:
        """A row was appended to a table."""

    def close(self) -> None:
        """The run has stopped, and all is saved: its result if it finished, or its failure."""
