"""Users' text on a terminal."""

import shlex
from pathlib import Path


def plain(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def command(verb: str, directory: Path) -> str:
    """A command that can be pasted into a shell."""
    return plain(f"auditcp {verb} {shlex.quote(str(directory))}")
