"""The process that mirrors one live run: `python -m auditcp.runs.wandb.sidecar FOLDER SOCKET`.

It writes lines to the socket, each a `Message`, a space and some text. When the socket's other end
is shut, the run has stopped.
"""

import os
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from auditcp.runs.folder import RunFolder
from auditcp.runs.lease import Busy
from auditcp.runs.wandb import client
from auditcp.runs.wandb.destination import Destination
from auditcp.runs.wandb.logger import LONGEST_WAIT_S, Message, sync_command
from auditcp.runs.wandb.mirror import Mirror, status_of


class Sidecar:
    def __init__(self, folder: RunFolder, channel: socket.socket) -> None:
        self._folder = folder
        self._channel = channel
        self._stopped = Event()

    def run(self) -> None:
        try:
            if (mode := client.mode()) != "disabled":
                self._mirror(self._destination(mode))
        except Exception as error:
            self._tell(Message.FAILED, client.reason(error))
            traceback.print_exc()
        else:
            self._tell(Message.DONE)

    def _destination(self, mode: str) -> Destination | None:
        online = mode == "online" and client.logged_in()
        if mode == "online" and not online:
            how = f"wandb login && {sync_command(self._folder)}"
            self._tell(Message.NOTE, f"not logged in, so logging offline. To upload: {how}")
        Thread(target=self._await_stop, args=(online,), daemon=True).start()
        return Destination().completed(self._folder.spec(), client.greet()) if online else None

    def _mirror(self, destination: Destination | None) -> None:
        while True:
            try:
                return Mirror(self._folder, destination).run(
                    status=lambda: status_of(self._folder, live=False),
                    pause=lambda: not self._stopped.wait(client.poll_s()),
                    opened=lambda url: self._tell(Message.NOTE, url),
                )
            except Busy:
                if self._stopped.is_set():
                    raise client.WandbError("another process is mirroring this run") from None
                self._stopped.wait(client.poll_s())

    def _await_stop(self, online: bool) -> None:
        with suppress(OSError):
            self._channel.recv(1)
        self._stopped.set()
        signal.alarm(LONGEST_WAIT_S)  # If the run was killed, nothing else would end this process.
        with suppress(Exception):
            if online:
                client.greet()
            self._tell(Message.WORTH_WAITING)

    def _tell(self, message: Message, text: str = "") -> None:
        with suppress(OSError):
            self._channel.sendall(os.fsencode(f"{message} {text}\n"))


if __name__ == "__main__":
    Sidecar(RunFolder(Path(sys.argv[1])), socket.socket(fileno=int(sys.argv[2]))).run()
    os._exit(0)  # W&B's exit hooks would wait for the server again.
