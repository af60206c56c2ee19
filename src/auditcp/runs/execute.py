"""Takes one planned run to its result."""

import traceback
from collections.abc import Sequence
from contextlib import ExitStack, closing

from auditcp.runs.build import build_experiment, factory
from auditcp.runs.files import write_json
from auditcp.runs.folder import RunFolder
from auditcp.runs.identity import identify
from auditcp.runs.observers import Observer
from auditcp.runs.signals import StopRequest
from auditcp.runs.workspace import FolderWorkspace


class StaleError(RuntimeError):
    """The code or data is no longer what the run was planned with."""


def execute(folder: RunFolder, observers: Sequence[Observer] = ()) -> None:
    """Skip the run if it is finished, else start or resume it.

    Raises `Interrupted` after saving on a stop signal. Any error is recorded, and raised again.
    """
    if folder.finished:
        return
    spec = folder.spec()
    observers = [*observers, factory("logger", spec.config["logger"])()]
    folder.failure_file.unlink(missing_ok=True)
    with StopRequest() as stop, ExitStack() as stack:
        try:
            experiment = build_experiment(spec.config)
            identity = identify(spec.config, experiment)
            if changed := [part for part in identity if identity[part] != spec.identity[part]]:
                raise StaleError(f"the run's {' and '.join(changed)} changed after it was planned")
            workspace = FolderWorkspace(folder, observers, stop, spec.config["checkpoint_every_s"])
            for observer in observers:
                stack.enter_context(closing(observer)).start(folder)
            with closing(workspace):
                result = experiment.run(workspace)
                workspace.commit()
            write_json(folder.result_file, {"id": spec.id, "config": spec.config, **result})
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            write_json(folder.failure_file, {"cause": cause, "traceback": traceback.format_exc()})
            raise
