"""Checkpoint files. They hold tensors and plain data, and loading one executes no code."""

from pathlib import Path
from typing import Any

import torch

from auditcp.runs.files import FORMAT, checked_format, replacing


def save_checkpoint(folder: Path, content: dict[str, Any]) -> None:
    with replacing(folder / "checkpoint.pt") as file:
        torch.save({"format": FORMAT, **content}, file)


def load_checkpoint(folder: Path) -> dict[str, Any] | None:
    path = folder / "checkpoint.pt"
    if not path.exists():
        return None
    return checked_format(torch.load(path, map_location="cpu", weights_only=True), path)
