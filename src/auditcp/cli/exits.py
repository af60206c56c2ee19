import sys
from typing import NoReturn


def fail(message: str, status: int = 1) -> NoReturn:
    """End the command with one line on standard error. Status 2 means bad input."""
    print("auditcp:", " ".join(message.splitlines()), file=sys.stderr)
    raise SystemExit(status)
