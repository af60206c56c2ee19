"""Seeds, written briefly."""

from collections.abc import Iterable
from itertools import groupby


def seed_ranges(seeds: Iterable[int]) -> str:
    """0, 1, 2 and 7 become "0–2, 7"."""
    stretches = groupby(enumerate(sorted(seeds)), key=lambda item: item[1] - item[0])
    spans = ([seed for _, seed in stretch] for _, stretch in stretches)
    return ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans)
