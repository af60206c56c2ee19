"""Takes one planned run to its result."""

import logging
import signal
import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from auditcp.runs.audience import Audience
from auditcp.runs.build import build_experiment, factory
from auditcp.runs.extension import without
from auditcp.runs.files import NO_ROOM, remove_leftovers, write_json
from auditcp.runs.folder import DISK_FULL, RunFolder, Spec
from auditcp.runs.identity import differences, identify
from auditcp.runs.lease import Busy, Lease, leased
from auditcp.runs.observers import Observer
from auditcp.runs.signals import Interrupted, StopRequest
from auditcp.runs.workspace import FolderWorkspace

log = logging.getLogger(__name__)


class StaleError(RuntimeError):
    """The code or data is no longer what the run was planned with."""


class DiskFullError(OSError):
    """The run stopped for want of room, and can be resumed."""


def execute(folder: RunFolder, observers: Sequence[Observer] = ()) -> None:
    """Skip the run if it is finished, else start or resume it.

    Raises `Busy` if another process has it, and `Interrupted` after saving on a stop signal.
    Any error is recorded, and raised again.
    """
    if folder.finished:
        return
    with StopRequest() as stop, _naming_a_full_disk(folder), leased(folder, stop.check) as lease:
        remove_leftovers(folder.path)
        if folder.finished:
            return
        spec = folder.spec()
        for record in (folder.failure_file, folder.disk_full_file, folder.interruption_file):
            record.unlink(missing_ok=True)
        audience = Audience(observers, lambda: factory("logger", spec.config["logger"])())
        with (
            closing(audience),
            _recording_the_end(folder, lease),
            _stop_before_errors(stop),
            _naming_a_full_disk(folder),
        ):
            _run(folder, spec, lease, stop, audience)


def _run(
    folder: RunFolder, spec: Spec, lease: Lease, stop: StopRequest, observer: Observer
) -> None:
    experiment = build_experiment(spec.config)
    if changed := differences(without(spec.identity, "from"), identify(spec.config, experiment)):
        raise StaleError(f"{' and '.join(changed)} changed after the run was planned")
    stop.check()
    with closing(FolderWorkspace(folder, spec, lease, stop, observer)) as workspace:
        observer.start(folder)
        stop.check()
        workspace.finish(experiment.run(workspace))


@contextmanager
def _naming_a_full_disk(folder: RunFolder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        with suppress(OSError):
            folder.disk_full_file.touch()
        raise DiskFullError(f"{error.filename or folder.path}: {DISK_FULL}") from error


@contextmanager
def _stop_before_errors(stop: StopRequest) -> Iterator[None]:
    """A stop signal also kills child processes, such as a compiler. A real fault will recur."""
    try:
        yield
    except (Busy, DiskFullError):
        raise
    except Exception as error:
        if stop.requested:
            log.warning("The run keeps its last checkpoint, as it met %r while stopping.", error)
            stop.interrupt()
        raise


@contextmanager
def _recording_the_end(folder: RunFolder, lease: Lease) -> Iterator[None]:
    """Leaves word of why the run stopped, unless it is another's by now."""
    try:
        yield
    except (Interrupted, KeyboardInterrupt) as stopped:
        cause = stopped.cause if isinstance(stopped, Interrupted) else signal.SIGINT
        with suppress(OSError):
            record = {"cause": cause.name, "step": folder.last_step()}
            write_json(folder.interruption_file, record, lease.check)
        raise
    except Exception as error:
        lease.check()
        with suppress(OSError):
            cause_line = f"{type(error).__name__}: {error}"
            record = {"cause": cause_line, "traceback": traceback.format_exc()}
            write_json(folder.failure_file, record, lease.check)
            folder.disk_full_file.unlink(missing_ok=True)
        raise
