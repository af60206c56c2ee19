"""Tells the user where a run's data is not all that they asked for."""

import logging
from collections import Counter
from collections.abc import Iterable
from functools import cache

from auditcp.data.formats.reading import Note

EXAMPLES = 5

log = logging.getLogger(__name__)


@cache
def tell(message: str) -> None:
    """Once, however often a process builds the data."""
    log.warning("%s", "".join(c if c.isprintable() else " " for c in message))


def counted(count: int, kind: str) -> str:
    plural = "families" if kind == "family" else f"{kind}s"
    return f"{count:,} {kind if count == 1 else plural}"


def some(names: list[str]) -> str:
    more = f" and {len(names) - EXAMPLES:,} more" * (len(names) > EXAMPLES)
    return ", ".join(names[:EXAMPLES]) + more


def left_out(notes: Iterable[Note]) -> str:
    """Such as `129 pairs, 1 file`. Empty if nothing is."""
    totals: Counter[str] = Counter()
    for note in notes:
        totals[note.kind] += note.left_out
    return ", ".join(counted(count, kind) for kind, count in totals.items() if count)
