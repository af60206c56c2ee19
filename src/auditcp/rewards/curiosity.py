"""Curiosity rewards, each the error of a network that learns beside the model."""

from abc import abstractmethod
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from auditcp.compute.descent import Descent
from auditcp.compute.randomness import seeded_torch
from auditcp.compute.stream import Batch
from auditcp.data.canvas import CLASSES
from auditcp.models.base import Chunk, batch_share
from auditcp.models.layers import CanvasConv, Float32
from auditcp.models.padded import PaddedNetwork, one_hot
from auditcp.rewards.base import Reward, RewardContext
from auditcp.settings import number, whole

HIDDEN = 256
FORWARD_WEIGHT = 0.2


class Encoder(nn.Sequential):
    def __init__(self, inputs: int, channels: int) -> None:
        widths = (inputs, channels, channels, 2 * channels)
        super().__init__(*(m for pair in pairwise(widths) for m in (CanvasConv(*pair), nn.ReLU())))

    def forward(self, canvases: Tensor) -> Tensor:
        return super().forward(canvases).mean((2, 3), dtype=torch.float32)


def _head(inputs: int, outputs: int) -> nn.Module:
    return Float32(nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, outputs))


class RndNetwork(PaddedNetwork):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.target = Encoder(2 * CLASSES, channels).requires_grad_(False)
        self.predictor = Encoder(2 * CLASSES, channels)

    def forward(self, chunk: Chunk) -> Tensor:
        pair = torch.cat([one_hot(chunk.question.inputs), one_hot(chunk.outputs)], dim=1)
        errors = (self.predictor(pair) - self.target(pair)).square().mean(1)
        return batch_share(errors, chunk)[None]


class IcmNetwork(PaddedNetwork):
    def __init__(self, sources: int, channels: int) -> None:
        super().__init__()
        self.sources = sources
        self.encoder = Encoder(CLASSES, channels)
        features = 2 * channels
        self.inverse_head = _head(2 * features, sources)
        self.forward_head = _head(features + sources, features)

    def forward(self, chunk: Chunk) -> Tensor:
        sources = chunk.question.sources
        before, after = (self.encoder(one_hot(g)) for g in (chunk.question.inputs, chunk.outputs))
        guess = self.inverse_head(torch.cat([before, after], dim=1))
        inverse = batch_share(F.cross_entropy(guess, sources, reduction="none"), chunk)
        action = sources[:, None] == torch.arange(self.sources, device=sources.device)
        expected = self.forward_head(torch.cat([before, action.float()], dim=1))
        error = batch_share((expected - after.detach()).square().mean(1), chunk)
        return torch.stack([(1 - FORWARD_WEIGHT) * inverse + FORWARD_WEIGHT * error, error])


class Curiosity(Reward):
    """Its network returns a vector that starts with the loss to lower and ends with the reward."""

    state = ("descent",)

    def __init__(self, context: RewardContext, lr: float = 1e-3, channels: int = 64) -> None:
        self.lr = number("lr", lr, 0, exclusive=True)
        with seeded_torch(context.rng):
            network = self.network(context.sources, whole("channels", channels, 1, 4096))
        self.descent = Descent(network, network.forward, context.backend, context.batch_size)

    @abstractmethod
    def network(self, sources: int, channels: int) -> PaddedNetwork: ...

    def measure(self, batch: Batch, train_loss: Tensor) -> Tensor:
        return self.descent.step(self.descent.prepare(batch.examples), self.lr)[-1]


class Rnd(Curiosity):
    """Random network distillation (Burda et al., 2018), on the (input, output) pair."""

    def network(self, sources: int, channels: int) -> PaddedNetwork:
        return RndNetwork(channels)


class Icm(Curiosity):
    """The intrinsic curiosity module (Pathak et al., 2017), with the source as the action."""

    def network(self, sources: int, channels: int) -> PaddedNetwork:
        return IcmNetwork(sources, channels)
