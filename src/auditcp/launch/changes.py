"""Why runs are new, when their folder already holds runs like them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditcp.runs.files import FormatError
from auditcp.runs.folder import Spec, find_runs

Leaves = frozenset[tuple[str, str]]
SHOWN = 4


def changes(new: Sequence[Spec], out: Path, asked: set[str]) -> Counter[str]:
    """How each new run differs from the nearest one at its seed that was not `asked` for."""
    earlier: dict[int, list[Leaves]] = {}
    for folder in find_runs(out) if new else []:
        if folder.path.name not in asked:
            with suppress(FormatError):
                spec = folder.spec()
                earlier.setdefault(spec.config["seed"], []).append(_leaves(spec))
    found: Counter[str] = Counter()
    for spec in new:
        if candidates := earlier.get(spec.config["seed"]):
            now = _leaves(spec)
            found[_describe(min(candidates, key=lambda old: _distance(old, now)), now)] += 1
    return found


def _leaves(spec: Spec) -> Leaves:
    def walk(name: str, node: Any) -> Iterator[tuple[str, str]]:
        if isinstance(node, dict):
            for key, child in node.items():
                yield from walk(f"{name}.{key}" if name else key, child)
        else:
            yield name, json.dumps(node)

    return frozenset(walk("", spec.identity))


def _distance(old: Leaves, new: Leaves) -> tuple[int, int]:
    differing = old ^ new
    return sum(name.startswith("settings.") for name, _ in differing), len(differing)


def _describe(old: Leaves, new: Leaves) -> str:
    before, after = dict(old - new), dict(new - old)
    parts = []
    for name in sorted(before | after, key=lambda name: (not name.startswith("settings."), name)):
        section, _, key = name.partition(".")
        if section == "settings":
            parts.append(f"{key} {before.get(name, 'unset')} -> {after.get(name, 'unset')}")
        elif section == "code":
            parts.append(f"the code of {key}")
        else:
            parts.append("the data" if section == "data" else "the run that is extended")
    parts = list(dict.fromkeys(parts))
    more = f" and {len(parts) - SHOWN} more" if len(parts) > SHOWN else ""
    return ", ".join(parts[:SHOWN]) + more
