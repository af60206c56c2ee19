"""The audit paper's two models, parameter for parameter."""

import torch
from torch import Tensor, nn

from auditcp.data.canvas import CLASSES
from auditcp.models.layers import CanvasConv, Float32, GroupNorm
from auditcp.models.padded import PaddedModel, one_hot
from auditcp.settings import SettingError, whole

GROUPS = 8
SOURCE_WIDTH = 64


class Film(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.gamma = Float32(nn.Linear(SOURCE_WIDTH, channels))
        self.beta = Float32(nn.Linear(SOURCE_WIDTH, channels))

    def forward(self, features: Tensor, source: Tensor) -> Tensor:
        gamma, beta = self.gamma(source)[..., None, None], self.beta(source)[..., None, None]
        return ((1 + gamma) * features + beta).to(features.dtype)


class PaperModel(PaddedModel):
    """The source embedding, 3×3 stem and head that both models have."""

    def __init__(self, sources: int, channels: int) -> None:
        super().__init__()
        if whole("channels", channels, GROUPS, 4096) % GROUPS:
            raise SettingError("channels", f"must be a multiple of {GROUPS}, not {channels}")
        self.source = nn.Sequential(
            nn.Embedding(sources, SOURCE_WIDTH),
            Float32(
                nn.Linear(SOURCE_WIDTH, SOURCE_WIDTH),
                nn.ReLU(),
                nn.Linear(SOURCE_WIDTH, SOURCE_WIDTH),
            ),
        )
        self.stem = CanvasConv(CLASSES, channels)
        self.head = Float32(GroupNorm(GROUPS, channels), nn.ReLU(), nn.Conv2d(channels, CLASSES, 1))

    def zero_biases(self) -> None:
        for name, parameter in self.named_parameters():
            if name.endswith("bias"):
                nn.init.zeros_(parameter)


class ResidualBlock(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = (
            nn.Sequential(GroupNorm(GROUPS, channels), nn.ReLU(), CanvasConv(channels, channels))
            for _ in range(2)
        )
        self.film = Film(channels)

    def forward(self, features: Tensor, source: Tensor) -> Tensor:
        return features + self.second(self.film(self.first(features), source))


class PaperCnn(PaperModel):
    def __init__(self, sources: int, channels: int = 96, blocks: int = 6) -> None:
        super().__init__(sources, channels)
        self.blocks = nn.ModuleList(
            ResidualBlock(channels) for _ in range(whole("blocks", blocks, 1, 256))
        )
        self.zero_biases()

    def forward(self, inputs: Tensor, sources: Tensor) -> Tensor:
        source = self.source(sources)
        features = self.stem(one_hot(inputs))
        for block in self.blocks:
            features = block(features, source)
        return self.head(features)


class PaperConvGru(PaperModel):
    def __init__(self, sources: int, channels: int = 96, iterations: int = 5) -> None:
        super().__init__(sources, channels)
        self.iterations = whole("iterations", iterations, 1, 256)
        self.film = Film(channels)
        # The cell convolves [encoding, state]. The encoding is the same at every iteration, so
        # its half of each kernel is kept apart and applied once.
        self.from_encoding = CanvasConv(channels, 3 * channels)
        self.gates = CanvasConv(channels, 2 * channels, bias=False)
        self.candidate = CanvasConv(channels, channels, bias=False)
        bound = (2 * channels * 9) ** -0.5  # PyTorch's default for the undivided kernel.
        for half in (self.from_encoding, self.gates, self.candidate):
            nn.init.uniform_(half.weight, -bound, bound)
        self.zero_biases()

    def forward(self, inputs: Tensor, sources: Tensor) -> Tensor:
        encoding = self.film(self.stem(one_hot(inputs)), self.source(sources))
        to_update, to_reset, to_candidate = self.from_encoding(encoding).chunk(3, dim=1)
        state = to_update.sigmoid() * to_candidate.tanh()  # The first iteration starts from zero.
        for _ in range(self.iterations - 1):
            update, reset = self.gates(state).chunk(2, dim=1)
            candidate = to_candidate + self.candidate((to_reset + reset).sigmoid() * state)
            state = torch.lerp(state, candidate.tanh(), (to_update + update).sigmoid())
        return self.head(state)
