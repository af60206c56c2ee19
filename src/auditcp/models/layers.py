"""Layers that several networks use."""

import torch
from torch import Tensor, nn


def conv3x3(inputs: int, outputs: int, bias: bool = True) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 3, padding=1, bias=bias)


class Float32(nn.Sequential):
    """Cheap layers whose rounding errors would shift every cell alike, and so blur the reward."""

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            return super().forward(features.float())
