"""The training stream, with sources' next batches made ahead."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from auditcp.data.canvas import Examples
from auditcp.data.split import Split
from auditcp.models.base import Chunk
from auditcp.state import Stateful

MOST_AHEAD = 64  # A batch takes megabytes, and there may be thousands of sources.


class Batch(NamedTuple):
    source: int
    examples: Examples
    chunks: list[Chunk]


class Stream(Stateful):
    """A batch depends only on seed, source and draw count, so the counts are the whole state."""

    state = ("draws",)

    def __init__(
        self, split: Split, batch_size: int, prepare: Callable[[Examples], list[Chunk]]
    ) -> None:
        self.draws = np.zeros(len(split.sources), dtype=np.int64)
        self._split = split
        self._batch_size = batch_size
        self._prepare = prepare
        self._maker = ThreadPoolExecutor(1, "auditcp-data")
        self._ahead: dict[tuple[int, int], Future[Batch]] = {}

    def peek(self, source: int) -> Batch:
        return self._coming(source).result()

    def next(self, source: int) -> Batch:
        batch = self.peek(source)
        del self._ahead[source, int(self.draws[source])]
        self.draws[source] += 1
        self._coming(source)
        return batch

    def close(self) -> None:
        self._maker.shutdown(cancel_futures=True)
        self._ahead.clear()

    def _coming(self, source: int) -> Future[Batch]:
        key = source, int(self.draws[source])
        if key not in self._ahead:
            self._ahead[key] = self._maker.submit(self._make, *key)
        if len(self._ahead) > MOST_AHEAD:
            self._ahead.pop(next(iter(self._ahead))).cancel()
        return self._ahead[key]

    def _make(self, source: int, draw: int) -> Batch:
        examples = self._split.batch(source, draw, self._batch_size)
        return Batch(source, examples, self._prepare(examples))
