"""The canvas's 3×3 convolution with a fifth of the multiplications (Lavin and Gray, 2016).

F(6×6, 3×3) turns each 8×8 window of the input into a 6×6 tile of the output, and five tiles
span the canvas exactly. The transforms are written as sums for the compiler to fuse.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from auditcp.data.canvas import CELLS, SIDE

TILE = 6
WINDOW = TILE + 2
TILES = SIDE // TILE
POINTS = (0, 1, -1, 2, -2, 0.5, -0.5)


def _evaluation(terms: int) -> np.ndarray:
    """A polynomial's values at `POINTS` and at infinity, from its coefficients."""
    return np.vstack([np.vander(POINTS, terms, increasing=True), np.eye(terms)[-1]])


# Toom-Cook: multiplying polynomials is pointwise on their values, and correlation is its transpose.
_INPUT = torch.tensor(np.linalg.inv(_evaluation(WINDOW)).T, dtype=torch.float32)
_KERNEL = torch.tensor(np.kron(_evaluation(3), _evaluation(3)), dtype=torch.float32)
_OUTPUT = torch.tensor(_evaluation(TILE).T, dtype=torch.float32)


def _along(matrix: Tensor, tiles: Tensor, dim: int) -> Tensor:
    """`matrix` applied along `dim`, which is counted from the end."""
    columns = matrix.T.reshape(*matrix.T.shape, *[1] * (-dim - 1))
    parts = tiles.contiguous().split(1, dim)  # Fused away, but sets the result's layout.
    first, *rest = (column * part for column, part in zip(columns, parts, strict=True))
    return stored(sum(rest, first))


def stored(values: Tensor) -> Tensor:
    """Makes the compiler keep a pass in memory, instead of redoing it inside the next one."""
    return values.as_strided(values.shape, values.stride())


def _cut(canvases: Tensor, matrix: Tensor) -> Tensor:
    """[n, rows, columns, channels] to the transformed tiles, [n, 5, 5, 8, 8, channels]."""
    size = matrix.shape[1]
    across = _along(matrix, canvases.unfold(2, size, TILE).mT, -2)
    return _along(matrix, across.unfold(1, size, TILE).movedim(-1, 3), -3)


def _paste(products: Tensor, matrix: Tensor) -> Tensor:
    """[8, 8, n, 5, 5, channels] to [n, 5, 6, 5, 6, channels]."""
    down = _along(matrix, products.movedim(0, 3), -3)
    return _along(matrix, down.movedim(0, -2), -2)


@cache
def _kernel(function: Callable[..., Tensor], *shapes: torch.Size) -> Callable[..., Any]:
    """Built by shape. `torch.compile` would also recompile for each state of its caller."""
    from torch._inductor import compile as build
    from torch.fx.experimental.proxy_tensor import make_fx

    examples: list[Any] = [torch.zeros(shape) for shape in shapes]
    return build(make_fx(function)(*examples), examples)


def _fused(function: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
    kernel = _kernel(function, *(tensor.shape for tensor in tensors))
    return kernel(*(tensor.detach().contiguous() for tensor in tensors))


def _spectra(cells: Tensor, matrix: Tensor) -> Tensor:
    """[n, cells of a square, channels] to [64, tiles, channels]."""
    side = math.isqrt(cells.shape[1])
    tiles = _fused(_cut, cells.unflatten(1, (side, side)), matrix)
    return tiles.flatten(0, 2).flatten(1, 2).transpose(0, 1)


def _convolved(spectra: Tensor, kernel: Tensor) -> Tensor:
    products = spectra @ (_KERNEL @ kernel.flatten(1)).view(-1, *kernel.shape[1:])
    tiles = products.view(WINDOW, WINDOW, -1, TILES, TILES, kernel.shape[-1])
    return _fused(_paste, tiles, _OUTPUT).view(-1, CELLS, kernel.shape[-1])


# As operators, the transforms are compiled once rather than once for each layer. Their arguments
# have three axes, because the compiler would take four for an image's and reorder them.
@torch.library.custom_op("auditcp::winograd", mutates_args=())
def _forward(bordered: Tensor, kernel: Tensor) -> Tensor:
    return _convolved(_spectra(bordered, _INPUT), kernel)


@_forward.register_fake
def _(bordered: Tensor, kernel: Tensor) -> Tensor:
    return bordered.new_empty(len(bordered), CELLS, kernel.shape[-1])


@torch.library.custom_op("auditcp::winograd_backward", mutates_args=())
def _backward(bordered: Tensor, kernel: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
    """The gradient is convolved with the turned kernel, so its spectra serve both results."""
    spectra = _spectra(bordered, _INPUT)
    to_spectrum = _spectra(cells, _OUTPUT.T).mT @ spectra
    to_kernel = (_KERNEL.T @ to_spectrum.flatten(1)).flip(0).view(kernel.shape)
    return _convolved(spectra, kernel.flip(0).mT), to_kernel


@_backward.register_fake
def _(bordered: Tensor, kernel: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
    return cells.new_empty(cells.shape), kernel.new_empty(kernel.shape)


def _bordered(cells: Tensor) -> Tensor:
    return F.pad(cells.unflatten(1, (SIDE, SIDE)), (0, 0, 1, 1, 1, 1)).flatten(1, 2).contiguous()


class _Winograd(torch.autograd.Function):
    """`cells` is [n, 900, inputs] and `kernel` is [9, inputs, outputs]."""

    @staticmethod
    def forward(ctx: Any, cells: Tensor, kernel: Tensor) -> Tensor:
        ctx.save_for_backward(cells, kernel)
        return _forward(_bordered(cells), kernel)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        cells, kernel = ctx.saved_tensors
        return _backward(_bordered(gradient), kernel, cells.contiguous())


def convolve(canvases: Tensor, weight: Tensor) -> Tensor:
    """`F.conv2d(canvases, weight, padding=1)` for [n, channels, 30, 30] in float32 on a CPU."""
    kernel = weight.flatten(2).permute(2, 1, 0).contiguous()
    return _Winograd.apply(canvases.flatten(2).mT, kernel).mT.unflatten(2, (SIDE, SIDE))
