"""What a report holds, as plain objects. Sections make them, and writers render them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from auditcp.report.stats import Estimate, Floats

Cell = Estimate | str | int | float | None
MAX_SERIES = 8
"""The most that colours and markers keep apart in one panel."""


@dataclass(frozen=True)
class Column:
    name: str
    """In CSV and JSON."""
    title: str
    format: str = ".3f"
    brief: bool = True
    """Whether the terminal shows it."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    """The first cell names its row."""
    shown: Literal["everywhere", "page", "folded", "files"] = "everywhere"
    """From the terminal too, through the page, open or folded, to CSV and JSON alone."""


@dataclass(frozen=True)
class Series:
    name: str
    band: Floats
    """[3, points]: the mean, and the interval's ends or NaN."""
    x: Floats | None = None
    """[points], for curves."""


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str


@dataclass(frozen=True)
class Curves(Figure):
    """Lines with bands, in panels by title."""

    x_label: str
    y_label: str
    panels: dict[str, list[Series]]
    log: bool = False
    """On both axes."""
    share_y: bool = True


@dataclass(frozen=True)
class Scatter(Figure):
    """Clouds of points [2, points] by name, in panels by title. Single points stand out."""

    x_label: str
    y_label: str
    panels: dict[str, dict[str, Floats]]


@dataclass(frozen=True)
class Dots(Figure):
    """Points with intervals. Each series has one for each row; panels are by axis label."""

    rows: Sequence[str]
    panels: dict[str, list[Series]]
    marks_zero: bool = False


@dataclass(frozen=True)
class Heatmap(Figure):
    rows: Sequence[str]
    columns: Sequence[str]
    values: Floats
    """[rows, columns]"""
    value_label: str


@dataclass(frozen=True)
class Allocation(Figure):
    """Each source's share of the steps over time, as a multiple of an even share."""

    sources: Sequence[str]
    panels: dict[str, tuple[Floats, Floats]]
    """Steps [points], and the multiples between them [sources, points - 1]."""


@dataclass
class Section:
    """One experiment's part of the report."""

    blocks: list[Table | Figure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the reader must know before trusting the numbers."""
    setting: str = ""
    """What all its groups have in common."""

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]


@dataclass(frozen=True)
class Report:
    title: str
    overview: str
    notes: list[str]
    sections: dict[str, Section]
    """By experiment, under a name that is safe in a file's name."""
