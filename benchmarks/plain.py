"""The paper's model and step as published: eager, float32, with two audit passes a step.

Written from the protocol, with none of auditcp's model or training code, so that tests can
use it as an independent answer.
"""

import torch
import torch.nn.functional as F
from torch import nn

AUDIT_BATCH = 256


class PlainFilm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.gamma, self.beta = nn.Linear(64, width), nn.Linear(64, width)

    def forward(self, h: torch.Tensor, source: torch.Tensor) -> torch.Tensor:
        return h * (1 + self.gamma(source)[:, :, None, None]) + self.beta(source)[:, :, None, None]


class PlainCnn(nn.Module):
    """Its parameters come in the order of `PaperCnn`'s."""

    def __init__(self, sources: int, width: int = 96, blocks: int = 6) -> None:
        def stage(outputs: int, size: int) -> nn.Module:
            conv = nn.Conv2d(width, outputs, size, padding=size // 2)
            return nn.Sequential(nn.GroupNorm(8, width), nn.ReLU(), conv)

        super().__init__()
        self.embed = nn.Sequential(
            nn.Embedding(sources, 64), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 64)
        )
        self.stem = nn.Conv2d(11, width, 3, padding=1)
        self.head = stage(11, 1)
        self.blocks = nn.ModuleList(
            nn.ModuleList([stage(width, 3), stage(width, 3), PlainFilm(width)])
            for _ in range(blocks)
        )

    def forward(self, grids: torch.Tensor, sources: torch.Tensor) -> torch.Tensor:
        source = self.embed(sources)
        h = self.stem(F.one_hot(grids, 11).permute(0, 3, 1, 2).float())
        for first, second, film in self.blocks:
            h = h + second(film(first(h), source))
        return self.head(h)


class PlainLoop:
    """Takes (inputs, outputs, sources) triples of arrays."""

    def __init__(self, model: nn.Module, panel: tuple, device: torch.device) -> None:
        self.model, self.panel, self.device = model.to(device), panel, device
        self.adam = torch.optim.Adam(model.parameters(), lr=1e-3)

    def cell_losses(self, triple: tuple) -> tuple[torch.Tensor, torch.Tensor]:
        inputs, outputs, sources = (torch.as_tensor(a, device=self.device).long() for a in triple)
        chance = self.model(inputs, sources).softmax(1).gather(1, outputs[:, None])[:, 0]
        return -chance.clamp(min=0.01).log(), outputs != 10

    @torch.no_grad()
    def audit(self) -> float:
        total = 0.0
        for start in range(0, len(self.panel[0]), AUDIT_BATCH):
            losses, content = self.cell_losses([a[start : start + AUDIT_BATCH] for a in self.panel])
            total += ((losses * content).sum((1, 2)) / content.sum((1, 2))).sum().item()
        return total / len(self.panel[0])

    def train(self, batch: tuple) -> float:
        self.adam.zero_grad()
        loss = self.cell_losses(batch)[0].mean()
        loss.backward()
        self.adam.step()
        return loss.item()

    def step(self, batch: tuple) -> float:
        before = self.audit()
        self.train(batch)
        return before - self.audit()
