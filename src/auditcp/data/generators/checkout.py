"""The generators in a checkout of ARC-TGI, and the user's choice among them."""

import difflib
import hashlib
from pathlib import Path, PurePath
from typing import NamedTuple

from auditcp.data.formats.reading import MAX_FAMILIES, DataError, folded, short_names
from auditcp.settings import SettingError, whole

BASE_MODULE = "Framework.arc_task_generator"


class Generator(NamedTuple):
    name: str
    file: Path


class Choice(NamedTuple):
    named: list[Generator]
    """Each of these must pass."""
    candidates: list[Generator]
    total: int | None
    """How many to use in all. None is every one that passes."""


def is_checkout(path: Path) -> bool:
    return (path / f"{BASE_MODULE.replace('.', '/')}.py").is_file()


def choose(root: Path, wanted: object) -> Choice:
    """`wanted` is a name, a folder, a count or `all`, or a list of those."""
    every = _generators(root)
    named: set[PurePath] = set()
    within: set[PurePath] = set()
    counts = []
    for item in wanted if isinstance(wanted, list) else [wanted]:
        if not isinstance(item, str) or item.isdecimal():
            count = int(item) if isinstance(item, str) else item
            counts.append(whole("generators", count, 1, MAX_FAMILIES))
        elif below := _below(every, item):
            within |= below
        else:
            named.add(_named(every, item))
    if len(counts) > 1 or (counts and counts[0] < len(named)) or wanted == []:
        raise SettingError("generators", f"takes names, folders and one count, not {wanted!r}")
    others = (within or (set(every) if counts else set())) - named
    # A fixed shuffle: any count is spread over the folders, and a larger one only adds to it.
    shuffled = sorted(others, key=lambda path: hashlib.sha256(every[path].name.encode()).digest())
    return Choice(
        [every[path] for path in sorted(named)],
        [every[path] for path in shuffled],
        counts[0] if counts else None,
    )


def _generators(root: Path) -> dict[PurePath, Generator]:
    """By their paths below `Generators`, without the suffix."""
    folder = root / "Generators"
    files: dict[PurePath, Path] = {
        file.relative_to(folder).with_suffix(""): file
        for file in folder.rglob("*.py")
        if not any(part.startswith((".", "_")) for part in file.relative_to(folder).parts)
    }
    if not is_checkout(root) or not files:
        raise DataError(f"{root} is not a checkout of ARC-TGI, with Framework/ and Generators/")
    return {path: Generator(name, files[path]) for path, name in short_names(files).items()}


def _relative(text: str) -> str:
    return folded(text).strip("/").removeprefix("generators").removesuffix(".py").lstrip("/")


def _below(every: dict[PurePath, Generator], text: str) -> set[PurePath]:
    folder = "" if folded(text) == "all" else _relative(text)
    return {path for path in every if PurePath(folder) in PurePath(folded(str(path))).parents}


def _named(every: dict[PurePath, Generator], text: str) -> PurePath:
    found = [
        path
        for path, generator in every.items()
        if _relative(text) in map(folded, (generator.name, path.name, str(path)))
    ]
    if len(found) == 1:
        return found[0]
    if found:
        options = " or ".join(sorted(every[path].name for path in found))
        raise SettingError("generators", f"{text!r} may be {options}")
    known = {each.name for each in every.values()} | {str(path.parent) for path in every}
    hint = "".join(f"; did you mean {name}?" for name in difflib.get_close_matches(text, known, 1))
    raise SettingError("generators", f"there is no generator or folder named {text!r}{hint}")
