"""Grids in JSON: an ARC task, a bare list of pairs (RE-ARC), or tasks by id (Kaggle)."""

import gc
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from auditcp.data.canvas import SIDE
from auditcp.data.formats.grids import Oversized, Tray, canvas
from auditcp.data.formats.reading import Findings, Note, folded

SECTIONS = ("train", "test", "arc-gen")


def decode(text: bytes | str) -> Any:
    collecting = gc.isenabled()
    gc.disable()  # JSON has no cycles, and looking for them among the rows doubles the time.
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is cut short or is not JSON ({error})") from None
    finally:
        if collecting:
            gc.enable()


def is_pair_list(node: Any) -> bool:
    return isinstance(node, list) and any(
        isinstance(item, dict) and not {"input", "output"}.isdisjoint(map(_key, item))
        for item in node
    )


def is_task(node: Any) -> bool:
    return isinstance(node, dict) and any(
        _key(key) in SECTIONS and is_pair_list(value) for key, value in node.items()
    )


def is_task_index(node: Any) -> bool:
    return isinstance(node, dict) and any(map(is_task, node.values()))


class TaskReader:
    """Puts one file's pairs on trays, and notes those that it leaves out."""

    def __init__(self, path: Path, findings: Findings) -> None:
        self._path = path
        self._findings = findings
        self._left_out: Counter[str] = Counter()

    def pair_list(self, tray: Tray, pairs: list[Any]) -> None:
        for pair in self._pairs(pairs, ""):
            tray.add_task([pair])

    def task(self, tray: Tray, task: Any, place: str = "", answers: Any = None) -> None:
        """`answers` lists the outputs of the test pairs."""
        if not is_task(task):
            raise ValueError(f"{place} must be a task with train and test pairs, not {task!r:.40}")
        found: list[tuple[bytes, bytes]] = []
        for section in SECTIONS:
            pairs, within = _member(task, section, place), f"{place}.{section}".lstrip(".")
            if not isinstance(pairs, list | None):
                raise ValueError(f"{within} must be a list of pairs, not {pairs!r:.40}")
            if section == "test":
                found += self._pairs(pairs or [], within, answers, open_ended=True)
            else:
                found += self._pairs(pairs or [], within)
        tray.add_task(found)

    def task_index(self, tray: Tray, tasks: dict[str, Any], solutions: dict[str, Any]) -> None:
        """Keys that hold no object, such as a version, are not tasks."""
        answers = {folded(name): grids for name, grids in solutions.items()}
        for name in sorted(tasks, key=folded):
            if isinstance(tasks[name], dict) and not set(SECTIONS).isdisjoint(
                map(_key, tasks[name])
            ):
                self.task(tray, tasks[name], name, answers.get(folded(name)))

    def close(self) -> None:
        for what, count in self._left_out.items():
            self._findings.notes.append(Note(str(self._path), what, count, "pair"))

    def _pairs(
        self, pairs: list[Any], place: str, answers: Any = None, open_ended: bool = False
    ) -> Iterator[tuple[bytes, bytes]]:
        self._findings.admit(len(pairs))
        if answers is not None and (not isinstance(answers, list) or len(answers) != len(pairs)):
            raise ValueError(f"{place} has {len(pairs)} inputs, but another number of solutions")
        for index, pair in enumerate(pairs):
            here = f"{place}[{index}]"
            if not isinstance(pair, dict):
                raise ValueError(f"{here} must have an input and an output, not {pair!r:.40}")
            before, after = (_member(pair, side, here) for side in ("input", "output"))
            target = f"{here}.output"
            if answers is not None:
                after, target = answers[index], f"the solution of {here}"
            try:
                laid = canvas(before, f"{here}.input")
                if after is None and open_ended:
                    self._left_out["no test output is given"] += 1
                else:
                    yield laid, canvas(after, target)
            except Oversized:
                self._left_out[f"larger than {SIDE}×{SIDE}"] += 1


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _member(node: dict[str, Any], name: str, place: str) -> Any:
    keys = [key for key in node if _key(key) == name]
    if len(keys) > 1:
        raise ValueError(f"{place} has both {keys[0]!r} and {keys[1]!r}".lstrip())
    return node[keys[0]] if keys else None
