"""Mirrors all the runs under a folder, each in a thread of its own."""

import time
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from threading import Event, Thread

from auditcp.runs.folder import RunFolder, find_runs
from auditcp.runs.lease import Busy, holder
from auditcp.runs.wandb import client
from auditcp.runs.wandb.destination import Destination
from auditcp.runs.wandb.mirror import Mirror, status_of

AT_ONCE = 8
"""How many runs may be catching up. Live ones that are being followed do not count."""
RETRY_S = 30


class Outcome(StrEnum):
    SENT = "sent"
    CURRENT = "up to date"
    ELSEWHERE = "being mirrored by another process"
    NOT_STARTED = "not started"
    UNREADABLE = "unreadable"
    NOT_SENT = "not sent"


class Sync:
    def __init__(self, root: Path, destination: Destination, say: Callable[[str], None]) -> None:
        self.outcomes: dict[RunFolder, Outcome] = {}
        self._root = root
        self._destination = destination
        self._say = say
        self._default_entity = client.greet()
        self._threads: dict[RunFolder, Thread] = {}
        self._catching_up: set[RunFolder] = set()
        self._retry_at: dict[RunFolder, float] = {}
        self._server_in_doubt = False
        self._settled: set[RunFolder] = set()
        self._stopping = Event()

    def once(self) -> None:
        self._stopping.set()
        self._round()
        self.close()

    def follow(self) -> None:
        """Returns when every run has finished or failed, and W&B has all of it."""
        while True:
            with suppress(client.WandbError):  # The run that met the outage has reported it.
                if self._round():
                    return
            time.sleep(client.poll_s())

    def close(self) -> None:
        self._stopping.set()
        for thread in self._threads.values():
            thread.join()

    def _round(self) -> bool:
        """Starts on each run that is behind, and says whether nothing is left to wait for."""
        over = True
        for folder in find_runs(self._root):
            thread = self._threads.get(folder)
            if (thread and thread.is_alive()) or time.monotonic() < self._retry_at.get(folder, 0):
                over = False
            elif folder not in self._settled:
                try:
                    over &= self._tend(folder)
                except (OSError, ValueError) as error:
                    self._report(folder, Outcome.UNREADABLE, error)
                    self._settled.add(folder)
        return over

    def _tend(self, folder: RunFolder) -> bool:
        status = _status(folder)
        mirror = Mirror(folder, self._destination.completed(folder.spec(), self._default_entity))
        if status != "running" and mirror.is_current(status):
            if self.outcomes.get(folder) != Outcome.SENT:
                self.outcomes[folder] = Outcome.CURRENT
            if status == "finished":
                self._settled.add(folder)
            return status != "interrupted"
        if status == "interrupted" and not folder.table_files():
            self.outcomes[folder] = Outcome.NOT_STARTED
        elif mirror.taken:
            self.outcomes[folder] = Outcome.ELSEWHERE
        else:
            self._await_turn()
            self._catching_up.add(folder)
            self._threads[folder] = Thread(target=self._send, args=(folder, mirror), daemon=True)
            self._threads[folder].start()
        return False

    def _await_turn(self) -> None:
        while len(self._catching_up) >= AT_ONCE:
            time.sleep(0.01)
        if self._server_in_doubt:  # Or a thousand runs would each wait for a dead server.
            client.greet()
            self._server_in_doubt = False

    def _send(self, folder: RunFolder, mirror: Mirror) -> None:
        def pause() -> bool:
            if self._stopping.is_set() or _status(folder) != "running":
                return False
            self._catching_up.discard(folder)
            return not self._stopping.wait(client.poll_s())

        try:
            mirror.run(lambda: _status(folder), pause, self._say)
            self.outcomes[folder] = Outcome.SENT
        except Busy:
            self.outcomes[folder] = Outcome.ELSEWHERE
        except Exception as error:
            self._report(folder, Outcome.NOT_SENT, error)
            self._retry_at[folder] = time.monotonic() + RETRY_S
            self._server_in_doubt = True
        finally:
            self._catching_up.discard(folder)

    def _report(self, folder: RunFolder, outcome: Outcome, error: Exception) -> None:
        if self.outcomes.get(folder) != outcome:
            self._say(f"{folder.path}: {outcome}: {client.reason(error)}")
        self.outcomes[folder] = outcome


def _status(folder: RunFolder) -> str:
    return status_of(folder, live=not folder.finished and holder(folder) is not None)
