"""Imports point one way."""

import ast
import sys
from pathlib import Path

import pytest

import auditcp

PACKAGE = Path(auditcp.__file__).parent
LAYERS = [
    *("settings", "seeds", "ranges", "state", "sheets", "audit", "schedulers", "data", "tails"),
    *("attacks", "models", "compute", "rewards", "training", "experiments", "runs", "report"),
    *("launch", "api", "cli"),
]
"""From the bottom up."""
LIBRARIES = {
    **dict.fromkeys(["sheets", "schedulers", "attacks"], ("numpy",)),
    **dict.fromkeys(["audit", "data", "tails"], ("numpy", "scipy")),
    **dict.fromkeys(["models", "compute", "rewards", "training"], ("numpy", "torch")),
    "experiments": ("numpy", "scipy", "torch"),
}
SELF_CONTAINED = ["audit", "schedulers", "data", "tails"]


def imported(layer):
    """The top-level names that a layer imports, whether it is a folder or one module."""
    return {name.removeprefix("auditcp.").split(".")[0] for name in modules(layer)}


def modules(layer):
    for file in [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_every_part_has_its_layer():
    assert {path.stem for path in PACKAGE.glob("[!_]*") if path.suffix != ".typed"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_what_lies_beneath_it(layer):
    above = LAYERS[LAYERS.index(layer) + 1 :]
    if layer in SELF_CONTAINED:
        above += [other for other in SELF_CONTAINED if other != layer]
    assert imported(layer).isdisjoint(above)


@pytest.mark.parametrize("layer", LIBRARIES)
def test_the_lower_layers_need_few_libraries(layer):
    assert imported(layer) - sys.stdlib_module_names - set(LAYERS) <= set(LIBRARIES[layer])
