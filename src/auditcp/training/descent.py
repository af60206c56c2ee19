"""One Adam step on a batch, chunk by chunk."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from auditcp.data.canvas import Examples
from auditcp.models.base import Chunk, Network
from auditcp.state import Stateful
from auditcp.training.backend import Backend


class Descent(Stateful):
    """Trains `network` on the first of the figures that `losses(chunk)` returns."""

    state = ("network", "moments")

    def __init__(
        self,
        network: Network,
        losses: Callable[[Chunk], Tensor],
        backend: Backend,
        batch_size: int,
        betas: tuple[float, float] = (0.9, 0.999),
        clip: float | None = None,
    ) -> None:
        self.network = backend.place(network)
        self.backend = backend
        self.grids = backend.chunk_size(network, batch_size)
        self.clip = clip
        self.parameters = [p for p in network.parameters() if p.requires_grad]
        # A graph replays writes to fixed addresses, so gradients and the rate keep theirs.
        for parameter in self.parameters:
            parameter.grad = torch.zeros_like(parameter)
        self.lr = torch.zeros((), device=backend.device)
        self.adam = torch.optim.Adam(
            self.parameters, self.lr, betas, fused=True, capturable=backend.graphed
        )
        self._losses = backend.tune(losses)
        self._accumulate = backend.replayed(self._backward)
        self._apply = backend.replayed(self._update)

    def prepare(self, examples: Examples) -> list[Chunk]:
        """The host's share of the work, which may be done ahead on another thread."""
        chunks = self.network.arrange(examples, self.grids, self.backend.static)
        return [self.backend.stage(chunk) for chunk in chunks]

    def step(self, chunks: Iterable[Chunk], lr: float) -> Tensor:
        """Returns the batch's figures from before the update, still on the device."""
        self.network.train()
        figures = [self._accumulate(self.backend.send(chunk)) for chunk in chunks]
        self.lr.fill_(lr)
        self._apply()
        return torch.stack(figures).sum(0)

    @contextmanager
    def rolled_back(self) -> Iterator[None]:
        """Undoes the steps taken inside, in place."""
        saved = {tensor: tensor.detach().clone() for tensor in self._tensors()}
        try:
            yield
        finally:
            with torch.no_grad():
                for tensor in self._tensors():  # Adam's first step makes its state, from zeros.
                    tensor.copy_(saved[tensor] if tensor in saved else torch.zeros_like(tensor))

    def _tensors(self) -> list[Tensor]:
        moments = (tensor for state in self.adam.state.values() for tensor in state.values())
        return [*self.parameters, *self.network.buffers(), *moments]

    @property
    def moments(self) -> dict[int, Any]:
        return self.adam.state_dict()["state"]

    @moments.setter
    def moments(self, saved: dict[int, Any]) -> None:
        # The rest of Adam's state describes the backend, which may differ after a requeue.
        self.adam.load_state_dict(self.adam.state_dict() | {"state": saved})
        self.adam.param_groups[0]["lr"] = self.lr

    def _backward(self, chunk: Chunk) -> Tensor:
        figures = self._losses(chunk)
        figures.flatten()[0].backward()
        return figures.detach()

    def _update(self) -> None:
        if self.clip is not None:
            torch.nn.utils.clip_grad_norm_(self.parameters, self.clip, foreach=True)
        self.adam.step()
        self.adam.zero_grad(set_to_none=False)
        self.network.after_step()
