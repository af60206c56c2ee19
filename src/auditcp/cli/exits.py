import sys
from typing import NoReturn

from auditcp.cli.text import plain


def fail(message: str, status: int = 1) -> NoReturn:
    """End the command with one line on standard error. Status 2 means bad input."""
    print("auditcp:", plain(message), file=sys.stderr)
    raise SystemExit(status)
