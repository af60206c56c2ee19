"""Layers that several networks use."""

import torch
from torch import Tensor, nn

from auditcp.models.winograd import convolve, stored

WINOGRAD_CHANNELS = 64  # With fewer, the transforms cost more than they save.


class CanvasConv(nn.Conv2d):
    """A 3×3 convolution of whole canvases."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, 3, padding=1, bias=bias)

    def forward(self, canvases: Tensor) -> Tensor:
        # Winograd's form needs fused transforms and float32's digits. cuDNN makes its own choice.
        if (
            torch.compiler.is_compiling()
            and canvases.device.type == "cpu"
            and not torch.is_autocast_enabled("cpu")
            and min(self.in_channels, self.out_channels) >= WINOGRAD_CHANNELS
        ):
            result = convolve(canvases, self.weight)
            return result if self.bias is None else result + self.bias[:, None, None]
        return super().forward(canvases)


class GroupNorm(nn.GroupNorm):
    def forward(self, canvases: Tensor) -> Tensor:
        if not torch.compiler.is_compiling():
            return super().forward(canvases)
        # Summing each channel first keeps the compiled loops as wide as all channels, not a group.
        cells = canvases.float().flatten(2).mT
        mean, square = (self._group_mean(values.mean(1)) for values in (cells, cells.square()))
        scale = self.weight * ((square - mean.square()).clamp(min=0) + self.eps).rsqrt()
        shift = self.bias - mean * scale
        return (cells * stored(scale)[:, None] + stored(shift)[:, None]).mT.view(canvases.shape)

    def _group_mean(self, channels: Tensor) -> Tensor:
        groups = channels.unflatten(1, (self.num_groups, -1))
        return groups.mean(2, keepdim=True).expand_as(groups).flatten(1)


class Float32(nn.Sequential):
    """Cheap layers whose rounding errors would shift every cell alike, and so blur the reward."""

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            return super().forward(features.float())
