"""The W&B project that runs go to."""

import os
import re
from dataclasses import dataclass

from auditcp.runs.folder import Spec
from auditcp.settings import SettingError

DEFAULT_PROJECT = "auditcp"


@dataclass(frozen=True)
class Destination:
    project: str | None = None
    entity: str | None = None

    def __post_init__(self) -> None:
        for setting, name in vars(self).items():
            valid = isinstance(name, str) and re.fullmatch(r"[^/\\#?%:]{0,128}", name)
            if name is not None and not valid:
                problem = f"must be text of at most 128 characters without /\\#?%:, not {name!r}"
                raise SettingError(setting, problem)

    def completed(self, spec: Spec | None, default_entity: str | None = None) -> "Destination":
        """Fills the gaps from the run's logger, then the environment, then the defaults."""
        own = spec.config["logger"] if spec else {}
        return Destination(
            self.project or own.get("project") or os.getenv("WANDB_PROJECT") or DEFAULT_PROJECT,
            self.entity or own.get("entity") or os.getenv("WANDB_ENTITY") or default_entity,
        )
