"""Configs and results, which are nested mappings, as flat lists of values."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

Key = tuple[str, ...]
"""A path into nested mappings, such as ("audit", "loss"). Users' names may hold dots."""


def leaves(
    node: Any, whole: Callable[[list[Any]], bool] = lambda items: True, above: Key = ()
) -> Iterator[tuple[Key, Any]]:
    """A list is one leaf if it passes `whole`; else its items are named by their places."""
    if isinstance(node, list) and not whole(node):
        node = dict(enumerate(node))
    if isinstance(node, Mapping):
        for name, child in node.items():
            yield from leaves(child, whole, (*above, str(name)))
    else:
        yield above, node
