"""The W&B library, set up to be quiet, never to prompt, and to send only what it is handed."""

import textwrap
from concurrent.futures import Future
from threading import Thread
from typing import Any

import wandb
from wandb.sdk.lib import wbauth

GREETING_S = 10
TIMEOUT_S = 30

DISCREET: dict[str, Any] = {
    "console": "off",
    "disable_code": True,
    "disable_git": True,
    "host": "",
    "program": "auditcp",
    "sagemaker_disable": True,
    "save_code": False,
    "x_disable_machine_info": True,
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_disable_viewer": True,
    "x_save_requirements": False,
}


class WandbError(RuntimeError):
    """Its text is one line for the user."""


def settings() -> wandb.Settings:
    """The user's own, from W&B's variables and settings files."""
    return wandb.setup().settings


def mode() -> str:
    """`online`, `offline` or `disabled`, as the user asked."""
    asked = settings().mode
    return {"dryrun": "offline", "run": "online", "shared": "online"}.get(asked, asked)


def poll_s() -> float:
    """How often to look for new rows. W&B sends them on every 15 s, unless told otherwise."""
    return settings().x_file_stream_transmit_interval or 5.0


def logged_in() -> bool:
    host = settings().base_url
    return wbauth.authenticate_session(host=host, source="auditcp", prompt=False) is not None


def greet() -> str | None:
    """Checks that the server answers and accepts the key. Returns the user's default entity."""
    answer: Future[str | None] = Future()

    def ask() -> None:
        try:
            answer.set_result(wandb.Api(timeout=TIMEOUT_S).default_entity)
        except Exception as error:
            answer.set_exception(error)

    # W&B's own time limits leave out its retries.
    Thread(target=ask, daemon=True).start()
    try:
        return answer.result(GREETING_S)
    except TimeoutError as error:
        raise WandbError(f"{settings().base_url} does not answer") from error
    except Exception as error:
        raise WandbError(f"cannot log in to {settings().base_url}: {reason(error)}") from error


def reason(error: BaseException) -> str:
    return textwrap.shorten(str(error), 400).rstrip(".") or type(error).__name__
