"""Where and how tensors are computed. All that differs between a CPU and CUDA is decided here."""

import logging
import math
import os
import platform
import shutil
import sysconfig
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from auditcp.compute.graphs import Graphed
from auditcp.models.base import Chunk, Network
from auditcp.settings import SettingError, one_of

log = logging.getLogger(__name__)

T = TypeVar("T")
N = TypeVar("N", bound=Network)

PRECISIONS = ("auto", "float32", "bfloat16")
COMPILER = "a C++ compiler, Python's headers and, on a GPU, Triton"
DEVICES = ("auto", "cpu", "cuda")


class NonFiniteError(ArithmeticError):
    """A loss is NaN or infinite."""


def pick_device(device: str) -> torch.device:
    if one_of("device", device, DEVICES) == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cuda" and not torch.cuda.is_available():
        raise SettingError("device", "cuda was asked for, but PyTorch sees no CUDA GPU")
    return torch.device(device)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def pick_precision(precision: str, device: torch.device) -> str:
    if one_of("precision", precision, PRECISIONS) == "auto":
        return "bfloat16" if has_bfloat16(device) else "float32"
    return precision


def has_compiler(device: torch.device) -> bool:
    """Inductor builds CPU kernels with a C++ compiler, and Triton its launchers with a C one."""
    on_gpu = device.type == "cuda"
    if on_gpu and (not find_spec("triton") or torch.cuda.get_device_capability(device) < (7, 0)):
        return False
    variable, name = ("CC", "gcc") if on_gpu else ("CXX", "g++")
    header = Path(sysconfig.get_path("include"), "Python.h")
    return header.exists() and shutil.which(os.environ.get(variable, name)) is not None


@dataclass(frozen=True)
class Backend:
    device: torch.device
    precision: str
    compiled: bool = False
    graphed: bool = False

    @classmethod
    def choose(
        cls, device: str, precision: str, compile: bool | str, cpu_compile_pays: bool
    ) -> "Backend":
        """`compile=false` is fully eager. `auto` compiles where that pays and is possible."""
        place = pick_device(device)
        on_gpu = place.type == "cuda"
        precision = pick_precision(precision, place)
        if on_gpu and precision == "bfloat16" and not has_bfloat16(place):
            raise SettingError("precision", "this GPU has no bfloat16; set precision=float32")
        compiled = compile is True or (compile == "auto" and (on_gpu or cpu_compile_pays))
        if compiled and not has_compiler(place):
            if compile is True:
                raise SettingError("compile", f"true needs {COMPILER}; install them or use auto")
            log.warning("This run is not compiled, and is slower. Compiling needs %s.", COMPILER)
            compiled = False
        if compiled:
            from torch._functorch import config

            config.backward_pass_autocast = "off"  # Else float32 layers' gradients are lowered too.
        if on_gpu:
            torch.backends.cudnn.allow_tf32 = False  # Else float32 convolutions keep ten bits.
        elif compiled:  # Compiled threads would add to an embedding's gradient in a racing order.
            torch.use_deterministic_algorithms(True, warn_only=True)
            torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
        return cls(place, precision, compiled, graphed=on_gpu and compile is not False)

    @property
    def static(self) -> bool:
        """Whether each new shape of chunk must be compiled or recorded."""
        return self.compiled or self.graphed

    def place(self, network: N) -> N:
        return network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def chunk_limit(self, network: Network) -> int:
        return network.cpu_chunk if self.device.type == "cpu" else network.gpu_chunk

    def chunk_size(self, network: Network, grids: int) -> int:
        """Grids to a chunk, so that `grids` of them fill their chunks evenly."""
        return math.ceil(grids / math.ceil(grids / self.chunk_limit(network)))

    def stage(self, chunk: Chunk) -> Chunk:
        """Pinned memory lets the copy to a GPU overlap with its work."""
        return chunk.map(Tensor.pin_memory) if self.device.type == "cuda" else chunk

    def send(self, chunk: Chunk) -> Chunk:
        return chunk.map(lambda tensor: tensor.to(self.device, non_blocking=True))

    def tune(self, function: Callable[..., T]) -> Callable[..., T]:
        """`function` in this backend's precision, compiled if this backend compiles."""
        if self.compiled:
            function = torch.compile(function, dynamic=False)
        lowered = self.precision == "bfloat16"
        # A cached cast would outlive the weights' next update inside a CUDA graph.
        autocast = torch.autocast(self.device.type, torch.bfloat16, lowered, cache_enabled=False)
        return autocast(function)

    def replayed(self, function: Callable[..., T]) -> Callable[..., T]:
        """`function` of chunks, as one CUDA graph for each of their sizes."""
        if not self.graphed:
            return function
        graphs: dict[tuple[int, ...], Graphed] = defaultdict(lambda: Graphed(function))
        return lambda *chunks: graphs[tuple(len(chunk.outputs) for chunk in chunks)](*chunks)

    def describe(self) -> dict[str, Any]:
        on_gpu = self.device.type == "cuda"
        return {
            "device": self.device.type,
            "gpu": torch.cuda.get_device_name(self.device) if on_gpu else None,
            "cpu": torch.cpu.get_capabilities()["cpu_name"],
            "cpu_capability": torch.backends.cpu.get_cpu_capability(),
            "threads": torch.get_num_threads(),
            "precision": self.precision,
            "compiled": self.compiled,
            "cuda_graphs": self.graphed,
            "versions": {
                "python": platform.python_version(),
                "torch": str(torch.__version__),
                "cuda": torch.version.cuda,
                "numpy": np.__version__,
            },
        }


def read(*tensors: Tensor) -> list[NDArray[np.float64]]:
    """Bring tensors to the host in one transfer: a step's only wait for the device."""
    values = torch.cat([tensor.flatten().double() for tensor in tensors]).cpu().numpy()
    if not np.isfinite(values).all():
        raise NonFiniteError("a loss is not finite; if training diverged, lower recipe.lr")
    parts = np.split(values, np.cumsum([tensor.numel() for tensor in tensors])[:-1])
    return [part.reshape(tensor.shape) for part, tensor in zip(parts, tensors, strict=True)]
