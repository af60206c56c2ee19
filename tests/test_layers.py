"""Imports point one way."""

import ast
import sys
from pathlib import Path

import pytest

import auditcp

PACKAGE = Path(auditcp.__file__).parent
INNER = {"settings", "seeds", "state"}
ALLOWED = {
    "audit": {"numpy", "scipy"},
    "schedulers": {"numpy"},
    "attacks": {"numpy", "audit"},
    "data": {"numpy", "scipy"},
    "models": {"numpy", "torch", "audit", "data"},
    "rewards": {"numpy", "torch", "audit", "data", "models", "schedulers", "training"},
    "training": {"numpy", "torch", "audit", "data", "models", "rewards", "schedulers"},
    "sheets": {"numpy"},
    "tails": {"numpy", "scipy"},
}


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


@pytest.mark.parametrize("layer", ALLOWED)
def test_a_layer_imports_only_what_lies_beneath_it(layer):
    assert imported(layer) - sys.stdlib_module_names - INNER - {layer} <= ALLOWED[layer]


def test_the_api_lies_beneath_the_command_line():
    assert "cli" not in imported("api")
