"""Turns a run folder into a W&B run. The live logger and `auditcp sync` both come through here."""

import json
import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
import wandb

from auditcp.data.drawing import draw
from auditcp.runs.files import DamagedError, read_json, write_json
from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import holder, leased
from auditcp.runs.wandb import client, content
from auditcp.runs.wandb.destination import Destination
from auditcp.runs.wandb.history import History


class Mirror:
    """With no destination, it writes an offline run."""

    def __init__(self, folder: RunFolder, destination: Destination | None) -> None:
        self._folder = folder
        self._destination = destination
        self._home = RunFolder(folder.path / "wandb")
        self._receipt = self._home.path / "receipt.json"

    @property
    def taken(self) -> bool:
        """Whether some process is uploading the run now."""
        return holder(self._home) is not None

    def is_current(self, status: str) -> bool:
        """Whether the folder has been delivered just as it is."""
        with suppress(FileNotFoundError, DamagedError):
            return read_json(self._receipt)["delivered"] == self._state(status)
        return False

    def run(
        self, status: Callable[[], str], pause: Callable[[], bool], opened: Callable[[str], None]
    ) -> None:
        """Sends what W&B lacks, and goes on for as long as `pause` returns true.

        `opened` is given the URL of an online run. Raises `Busy` if another process uploads it.
        """
        self._home.path.mkdir(exist_ok=True)
        with ExitStack() as stack:
            lease = stack.enter_context(leased(self._home)) if self._destination else None
            fence = lease.check if lease else lambda: None
            run = self._open()
            stack.callback(_abandon, run)
            if lease:
                self._receipt.unlink(missing_ok=True)
                opened(str(run.url))
            order_file = (self._home.path if lease else Path(run.dir).parent) / "order.jsonl"
            history = stack.enter_context(closing(History(self._folder, order_file, fence)))
            run.summary["status"] = "running"
            while True:
                fence()
                _send_rows(run, history, complete=False)
                if not pause():
                    break
            # Noted before the last rows are read, so that the receipt never claims too much.
            state = self._state(last := status())
            _send_rows(run, history, complete=last == "finished")
            if last == "finished":
                self._send_result(run, history.length)
            _finish(run, last)
            if lease:
                write_json(self._receipt, {"delivered": state}, fence)

    def _open(self) -> wandb.Run:
        spec, users = self._folder.spec(), client.settings()
        online = self._destination is not None
        destination = self._destination or Destination().completed(spec)
        # An offline run cannot be resumed, so it is written again in full. Online ones hold logs.
        for earlier in self._home.path.glob("run-*" if online else "offline-run-*"):
            shutil.rmtree(earlier, ignore_errors=True)
        run = wandb.init(
            dir=self._folder.path,
            entity=destination.entity,
            project=destination.project,
            id=spec.id,
            name=users.run_name or content.display_name(spec),
            group=users.run_group or content.group(spec),
            job_type=users.run_job_type or spec.choices["experiment"],
            config=content.config(spec),
            mode="online" if online else "offline",
            resume="allow" if online else None,
            reinit="create_new",
            settings=wandb.Settings(
                **client.DISCREET,
                init_timeout=client.TIMEOUT_S,
                finish_timeout=client.TIMEOUT_S,
                finish_timeout_raises=True,
                stop_fn=lambda: None,  # W&B's stop button has no say over a run.
                symlink=False,
                use_dot_wandb=False,
                x_skip_transaction_log=online,  # The tables are the log.
            ),
        )
        run.define_metric("step", hidden=True)
        run.define_metric("*", step_metric="step")
        return run

    def _send_result(self, run: wandb.Run, number: int) -> None:
        examples_file = self._folder.path / "examples.npz"
        if examples_file.exists():
            with np.load(examples_file, allow_pickle=False) as stored:
                columns = [stored[name] for name in ("inputs", "outputs", "predictions")]
                names = stored["names"].tolist()
            pictures = [
                wandb.Image(
                    draw([column[[index]] for column in columns]),
                    caption=f"{name}: input, target, prediction",
                )
                for index, name in enumerate(names)
            ]
            # If W&B has this row it drops it, but takes the files, which it may have missed.
            run.log({"examples": pictures}, step=number, commit=True)
        run.summary.update(content.summary(self._folder.result()))

    def _state(self, status: str) -> dict[str, Any]:
        return {
            "server": client.settings().base_url,
            **vars(self._destination or Destination()),
            "status": status,
            "tables": {path.stem: path.stat().st_size for path in self._folder.table_files()},
        }


def status_of(folder: RunFolder, live: bool) -> str:
    if folder.finished:
        return "finished"
    if folder.failure():
        return "failed"
    return "running" if live else "interrupted"


def _send_rows(run: wandb.Run, history: History, complete: bool) -> None:
    held = 0
    for number, point in history.new_points(complete):
        if number >= held:
            # W&B drops a row that it has, and only then says how many it has.
            run.log(point, step=number, commit=True)
            held = held or run.step


def _finish(run: wandb.Run, status: str) -> None:
    log_file = Path(run.settings.log_internal)
    run.summary["status"] = status
    if status not in ("finished", "failed"):
        run.mark_preempting()
    run.finish(exit_code=int(status != "finished"))
    # When the server refuses an upload, `finish` still returns as if all were well.
    for entry in map(json.loads, log_file.read_bytes().splitlines()):
        if entry["level"] == "ERROR":
            raise client.WandbError(entry.get("error") or entry["msg"])


def _abandon(run: wandb.Run) -> None:
    """Does nothing to a run that was finished."""
    with suppress(Exception):
        run.finish(exit_code=1)
