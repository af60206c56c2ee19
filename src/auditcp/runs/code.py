"""The code that a run computes with: its components' modules and all that they import."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

LIBRARIES = {"torch", "numpy", "scipy"}
"""Recorded by version in the result, even where a `_target_` names them."""


def source_files(targets: Iterable[str]) -> dict[str, Path]:
    """By module name. Follows imports through the targets' own packages, and through any module
    that is not an installed library.
    """
    pending = list(targets)
    own = {name.partition(".")[0] for name in pending} - LIBRARIES
    seen, files = set(), {}
    while pending:
        name = pending.pop()
        package = name.partition(".")[0]
        if name in seen or package in LIBRARIES or package in sys.stdlib_module_names:
            continue
        seen.add(name)
        pending.append(name.rpartition(".")[0] or name)
        spec = _find(name)
        if spec is None or spec.origin is None or not spec.origin.endswith(".py"):
            continue
        path = Path(spec.origin)
        if package in own or not is_installed(path):
            files[name] = path
            pending.extend(_imports(path.read_bytes(), spec.parent or ""))
    return dict(sorted(files.items()))


def digests(targets: Iterable[str]) -> dict[str, str]:
    """By module name. Comments, docstrings and layout do not count."""
    return {name: _digest(path.read_bytes()) for name, path in source_files(targets).items()}


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _find(name: str) -> ModuleSpec | None:
    """Like `find_spec`, but imports no parent package."""
    parent, _, last = name.rpartition(".")
    if not parent:
        return find_spec(name) if name != "__main__" else None
    above = _find(parent)
    if above is None or not above.submodule_search_locations:
        return None
    # Given its full name, a folder with no `__init__.py` looks for its parent among the imported.
    spec = PathFinder.find_spec(last, list(above.submodule_search_locations))
    if spec is not None:
        spec.name = name
    return spec


@lru_cache(maxsize=1024)
def _imports(source: bytes, package: str) -> tuple[str, ...]:
    def names() -> Iterator[str]:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):  # A relative import that cannot succeed.
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    yield from (f"{module}.{alias.name}" for alias in node.names)

    return tuple(names())


@lru_cache(maxsize=1024)
def _digest(source: bytes) -> str:
    return hashlib.sha256(repr(_essence(ast.parse(source))).encode()).hexdigest()[:16]


def _essence(node: object) -> object:
    """The tree less its docstrings and empty fields, which differ between Python versions."""
    if isinstance(node, ast.AST):
        fields = ((name, _essence(value)) for name, value in ast.iter_fields(node))
        return type(node).__name__, [field for field in fields if field[1] not in (None, [])]
    if isinstance(node, list):
        return [_essence(item) for item in node if not _is_docstring(item)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
