"""What the commands that talk to W&B have in common."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from auditcp.cli.exits import fail
from auditcp.runs.wandb.destination import Destination
from auditcp.runs.wandb.environment import variables
from auditcp.settings import SettingError


@contextmanager
def uploading(project: str | None, entity: str | None) -> Iterator[Destination]:
    """Sets W&B up, so import it inside. Whatever goes wrong there ends in one line."""
    try:
        destination = Destination(project, entity)
    except SettingError as error:
        fail(f"--{error}", status=2)
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ.update(variables(Path(cache)))
        from auditcp.runs.wandb import client

        try:
            if (mode := client.mode()) != "online":
                fail(f"W&B's mode is {mode}; set WANDB_MODE=online for this command", status=2)
            if not client.logged_in():
                fail("not logged in to W&B; run wandb login, or set WANDB_API_KEY", status=2)
            yield destination
        except Exception as error:
            fail(f"W&B: {client.reason(error)}")
