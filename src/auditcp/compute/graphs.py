"""CUDA graphs: a function's kernels, recorded once and then replayed with one launch."""

import gc
from collections.abc import Callable
from typing import Any

import torch

from auditcp.models.base import Chunk

WARM_UP_CALLS = 3


class Graphed:
    """Wraps a function of chunks of one shape that returns a tensor or nothing.

    The first calls run as usual, so that compilation, autotuning and lazily made state stay out
    of the graph. Recording runs nothing, so each call has its effect exactly once.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.calls = 0
        self.stream = torch.cuda.Stream()
        self.graph = torch.cuda.CUDAGraph()
        self.chunks: list[Chunk] = []
        self.result: torch.Tensor | None = None

    def __call__(self, *chunks: Chunk) -> Any:
        self.calls += 1
        if self.calls <= WARM_UP_CALLS:
            self.stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self.stream):
                self.result = self.function(*chunks)
            torch.cuda.current_stream().wait_stream(self.stream)
        else:
            if self.calls == WARM_UP_CALLS + 1:
                self._record(chunks)
            for recorded, chunk in zip(self.chunks, chunks, strict=True):
                for slot, tensor in zip(recorded.tensors(), chunk.tensors(), strict=True):
                    slot.copy_(tensor, non_blocking=True)
            self.graph.replay()
        return None if self.result is None else self.result.clone()

    def _record(self, chunks: tuple[Chunk, ...]) -> None:
        self.chunks = [chunk.map(torch.clone) for chunk in chunks]
        gc.collect()  # An earlier run's graph, collected during the recording, would spoil it.
        # The thread that makes data pins memory meanwhile, which the default mode forbids.
        with torch.cuda.graph(self.graph, stream=self.stream, capture_error_mode="thread_local"):
            self.result = self.function(*self.chunks)
