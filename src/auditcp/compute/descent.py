"""One Adam step on a batch, chunk by chunk."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.optim.adam import adam

from auditcp.compute.backend import Backend
from auditcp.data.canvas import Examples
from auditcp.models.base import Chunk, Network
from auditcp.state import Stateful


class Descent(Stateful):
    """Trains `network` on the first of the figures that `losses(chunk)` returns.

    It keeps Adam's state itself, as `torch.optim.Adam` spends a second importing the compiler.
    """

    state = ("network", "means", "squares", "counts")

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
        self.betas, self.clip = betas, clip
        self.parameters: list[Tensor] = [p for p in network.parameters() if p.requires_grad]
        # A graph replays writes to fixed addresses, so gradients and the rate keep theirs.
        self.gradients, self.means, self.squares = (
            [torch.zeros_like(parameter) for parameter in self.parameters] for _ in range(3)
        )
        self._attach_gradients()
        self.lr = torch.zeros((), device=backend.device)
        self.counts = [torch.zeros_like(self.lr) for _ in self.parameters]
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
        moments = *self.means, *self.squares, *self.counts
        tensors = [*self.parameters, *self.network.buffers(), *moments]
        saved = [tensor.detach().clone() for tensor in tensors]
        try:
            yield
        finally:
            for tensor, earlier in zip(tensors, saved, strict=True):
                tensor.detach().copy_(earlier)

    def _backward(self, chunk: Chunk) -> Tensor:
        figures = self._losses(chunk)
        figures.flatten()[0].backward()
        return figures.detach()

    @torch.no_grad()
    def _update(self) -> None:
        if self.clip is not None:
            torch.nn.utils.clip_grad_norm_(self.parameters, self.clip, foreach=True)
        adam(
            self.parameters,
            self.gradients,
            self.means,
            self.squares,
            max_exp_avg_sqs=[],
            state_steps=self.counts,
            lr=self.lr,
            beta1=self.betas[0],
            beta2=self.betas[1],
            eps=1e-8,
            weight_decay=0.0,
            amsgrad=False,
            maximize=False,
            fused=True,
            capturable=self.backend.graphed,
        )
        torch._foreach_zero_(self.gradients)
        self.network.after_step()
        self._attach_gradients()  # In case the network has dropped them.

    def _attach_gradients(self) -> None:
        for parameter, gradient in zip(self.parameters, self.gradients, strict=True):
            parameter.grad = gradient
