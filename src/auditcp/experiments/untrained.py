"""An experiment that reads no data and trains nothing."""

import platform
import time
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from auditcp.experiments.base import Workspace


def numpy_environment() -> dict[str, Any]:
    versions = {"python": platform.python_version(), "numpy": np.__version__}
    return {"device": "cpu", "cpu": platform.machine(), "versions": versions}


class Untrained(ABC):
    """It is over in seconds, so it saves no checkpoint."""

    def check(self) -> None:  # noqa: B027
        """The constructor has checked the settings."""

    def fingerprint(self) -> None:
        return None

    def run(self, workspace: Workspace) -> dict[str, Any]:
        started = time.perf_counter()
        return self.findings(workspace) | {
            "timing": {"total_s": time.perf_counter() - started},
            "environments": [numpy_environment()],
        }

    @abstractmethod
    def findings(self, workspace: Workspace) -> dict[str, Any]: ...
