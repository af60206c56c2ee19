"""Variables that must be set before W&B is imported."""

from pathlib import Path


def variables(cache: Path) -> dict[str, str]:
    return {
        "WANDB_CACHE_DIR": str(cache),
        "WANDB_DOCKER": "",  # If unset, W&B asks Kubernetes for the image's name.
        "WANDB_ERROR_REPORTING": "false",
        "WANDB_SILENT": "true",
        "WANDB_SERVICE": "",  # A wandb-core of our own, which ends when we do.
    }
