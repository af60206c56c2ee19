"""Scores a model on panels, without changing it."""

import copy
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from torch import Tensor

from auditcp.compute.backend import Backend
from auditcp.compute.tally import tallies, unit_losses
from auditcp.data.canvas import CELLS, PAD, SIDE, Examples, Grids
from auditcp.models.base import Chunk, Model

SIZE_TOLERANCE = 0.2

Measure = Callable[[], Tensor]
"""A sealed panel. Calling it scores the current model; its examples are not handed out."""


class Scorer:
    """Every result stays on the device, with one row for each unit."""

    def __init__(self, model: Model, backend: Backend) -> None:
        self.model = model
        self.backend = backend
        self.answer = backend.tune(model.answer)
        self._sealed_sizes: list[int] = []
        self._losses = backend.replayed(lambda c: unit_losses(self.answer(c.question), c))
        self._tallies = backend.replayed(lambda c: tallies(self.answer(c.question), c))

    def seal_losses(self, panel: Examples) -> Measure:
        return partial(self._score, self._losses, self._seal(panel))

    def seal_tallies(self, panel: Examples) -> Measure:
        return partial(self._score, self._tallies, self._seal(panel))

    def tally_once(self, panel: Examples) -> Tensor:
        """Holds one chunk at a time, however large the panel."""
        return self._score(self._tallies, self.chunks(panel))

    def predict(self, examples: Examples) -> Grids:
        """The likeliest output for each input. The examples' own outputs are not read."""
        every_cell = examples._replace(outputs=np.zeros_like(examples.outputs))
        return self._score(self._canvases, self.chunks(every_cell)).cpu().numpy()

    def chunks(self, panel: Examples) -> Iterator[Chunk]:
        """For scoring once, which would not repay compiling for a new size."""
        best = self.backend.chunk_size(self.model, panel.size)
        return self._cut(panel, max(self._sealed_sizes, default=best))

    @contextmanager
    def weights(self, other: dict[str, Tensor]) -> Iterator[None]:
        """Score with other weights for a while."""
        own = copy.deepcopy(self.model.state_dict())
        self.model.load_state_dict(other)
        try:
            yield
        finally:
            self.model.load_state_dict(own)

    def _canvases(self, chunk: Chunk) -> Tensor:
        log_probs, shapes = self.answer(chunk.question)
        asked = log_probs[: chunk.size * CELLS].view(chunk.size, SIDE, SIDE, -1)
        if shapes is None:
            return asked.argmax(-1).byte()
        inside = torch.arange(SIDE, device=asked.device) < shapes[: chunk.size, :, None]
        content = inside[:, 0, :, None] & inside[:, 1, None, :]
        return torch.where(content, asked[..., :PAD].argmax(-1), PAD).byte()

    def _seal(self, panel: Examples) -> list[Chunk]:
        """A panel that is scored often gets a size of its own, unless one in use fits it."""
        best = self.backend.chunk_size(self.model, panel.size)
        near = [grids for grids in self._sealed_sizes if abs(grids - best) <= SIZE_TOLERANCE * best]
        if not near:
            self._sealed_sizes.append(best)
        return list(self._cut(panel, near[0] if near else best))

    def _cut(self, panel: Examples, static_grids: int) -> Iterator[Chunk]:
        static = self.backend.static
        grids = static_grids if static else self.backend.chunk_limit(self.model)
        return map(self.backend.send, self.model.arrange(panel, grids, static))

    @torch.no_grad()
    def _score(self, per_grid: Callable[[Chunk], Tensor], chunks: Iterable[Chunk]) -> Tensor:
        self.model.eval()
        return torch.cat([per_grid(chunk)[: chunk.size] for chunk in chunks])
