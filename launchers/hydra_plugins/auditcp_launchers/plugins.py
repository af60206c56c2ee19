"""Hydra's side of `auditcp run -m`. The work is done in `auditcp.launch`."""

from collections.abc import Sequence
from typing import Any

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.utils import JobReturn, JobStatus
from hydra.plugins.launcher import Launcher
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig


class PackingLauncher(Launcher):
    def __init__(self, kind: str, **options: Any) -> None:
        """The options are checked at the launch, where Hydra does not wrap their errors."""
        self.kind = kind

    def setup(
        self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig
    ) -> None:
        self.loader = hydra_context.config_loader
        self.config = config

    def launch(
        self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int
    ) -> Sequence[JobReturn]:
        from auditcp.cli.config import launcher_options
        from auditcp.cli.run import launch

        launch(self.kind, launcher_options(self.config), self.loader, self.config, job_overrides)
        return [
            JobReturn(list(job), status=JobStatus.COMPLETED, _return_value=None)
            for job in job_overrides
        ]


class GridSweeper(BasicSweeper):
    """Hydra's own sweeper, less two habits: it composes every config only to discard it, and it
    writes to the sweep's folder even in a dry run. Other launchers get it unchanged.
    """

    def sweep(self, arguments: list[str]) -> Any:
        # Not isinstance: Hydra's scan may execute this module a second time.
        if type(self.launcher).__module__ != __name__:
            return super().sweep(arguments)
        assert self.hydra_context is not None and self.launcher is not None
        parser = OverridesParser.create(self.hydra_context.config_loader)
        overrides = parser.parse_overrides([*self._parse_config(), *arguments])
        (batch,) = self.split_arguments(overrides, max_batch_size=None)
        return [self.launcher.launch(batch, initial_job_idx=0)]
