"""Why runs are new, when their folder already holds runs like them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from auditcp.runs.files import FormatError
from auditcp.runs.folder import Spec, find_runs
from auditcp.runs.identity import differences

SHOWN = 4


def changes(new: Sequence[Spec], out: Path, asked: set[str]) -> Counter[str]:
    """How each new run differs from the nearest one at its seed that was not `asked` for."""
    earlier: dict[int, list[Spec]] = {}
    for folder in find_runs(out) if new else []:
        if folder.path.name not in asked:
            with suppress(FormatError):
                spec = folder.spec()
                earlier.setdefault(spec.config["seed"], []).append(spec)
    found: Counter[str] = Counter()
    for spec in new:
        if candidates := earlier.get(spec.config["seed"]):
            nearest = min(candidates, key=lambda old: _distance(old, spec))
            parts = differences(nearest.identity, spec.identity) or ["the run that is extended"]
            more = f" and {len(parts) - SHOWN} more" if len(parts) > SHOWN else ""
            found[", ".join(parts[:SHOWN]) + more] += 1
    return found


def _distance(old: Spec, new: Spec) -> tuple[bool, int]:
    """The same settings with other code or data are nearer than any other settings."""
    other_settings = old.identity["settings"] != new.identity["settings"]
    return other_settings, len(differences(old.identity, new.identity))
