"""Keeps observers' failures away from the run."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from auditcp.runs.folder import RunFolder
from auditcp.runs.observers import Observer

log = logging.getLogger(__name__)


class Audience(Observer):
    """Several observers as one. One that fails is reported, gets no more rows, and is closed."""

    def __init__(self, observers: Iterable[Observer], make_logger: Callable[[], Observer]) -> None:
        self._waiting = list(observers)
        self._make_logger = make_logger
        self._started: list[Observer] = []
        self._listening: list[Observer] = []

    def start(self, folder: RunFolder) -> None:
        with self._excused(None):
            self._waiting.append(self._make_logger())
        for observer in self._waiting:
            self._started.append(observer)
            with self._excused(observer):
                observer.start(folder)
                self._listening.append(observer)

    def row(self, table: str, row: dict[str, Any]) -> None:
        for observer in self._listening:
            with self._excused(observer):
                observer.row(table, row)

    def close(self) -> None:
        for observer in reversed(self._started):
            with self._excused(observer):
                observer.close()

    @contextmanager
    def _excused(self, observer: Observer | None) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            name = "The logger" if observer is None else type(observer).__name__
            log.warning("%s failed, which does not affect the run: %r", name, error)
            self._listening = [other for other in self._listening if other is not observer]
