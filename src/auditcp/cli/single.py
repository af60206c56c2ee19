"""One run in this process."""

import tempfile

from auditcp.cli.config import Request
from auditcp.cli.display import ProgressBar, show_result
from auditcp.cli.exits import fail
from auditcp.compute.backend import pick_device
from auditcp.runs.execute import execute
from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import Busy
from auditcp.runs.plan import plan
from auditcp.runs.signals import Interrupted
from auditcp.settings import SettingError, flag


def run_single(asked: Request) -> None:
    pick_device(asked.config["device"])
    if flag("dry_run", asked.config["dry_run"]):
        from auditcp.cli.sweep import count_runs

        spec = plan(*asked)
        count_runs(RunFolder.of(spec).path.parent, [spec])
    elif asked.config["debug"] is True:
        with tempfile.TemporaryDirectory(prefix="auditcp-debug-") as folder:
            quiet = {"_target_": "auditcp.runs.observers.Observer"}
            throwaway = {"out": folder, "compile": False, "logger": quiet}
            _run(asked._replace(config=asked.config | throwaway))
    else:
        _run(asked)


def _run(asked: Request) -> None:
    spec = plan(*asked)
    folder = RunFolder.of(spec)
    if folder.finished:
        print("This run is already finished.")
    elif folder.checkpoint_file.exists():
        print("Resuming from the last checkpoint.", flush=True)
    try:
        folder.create(spec)
    except OSError as error:
        raise SettingError("out", f"cannot write to {folder.path}: {error.strerror}") from error
    debug = spec.config["debug"]
    try:
        # A live display would draw over the debugger's prompt.
        execute(folder, [] if debug else [ProgressBar()])
    except Interrupted as stop:
        saved = "" if debug else " and saved; the same command resumes"
        fail(f"stopped by {stop.cause.name}{saved}", 128 + stop.cause)
    except Busy as error:
        fail(str(error))
    except SettingError:
        raise
    except Exception as error:
        if debug:
            raise
        details = f" (traceback in {folder.failure_file})" if folder.failure_file.exists() else ""
        fail(f"the run failed: {error}{details}")
    show_result(folder.result(), None if debug else folder.path)
