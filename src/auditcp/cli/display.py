"""A single run on the terminal: its progress bar and its result."""

from pathlib import Path
from typing import Any

from hydra.utils import get_object
from rich import box, progress
from rich.console import Console
from rich.table import Column, Table

from auditcp.audit.certificate import Certificate
from auditcp.cli.text import plain
from auditcp.experiments.train import Train
from auditcp.report.reading import numbers_in
from auditcp.runs.folder import RunFolder
from auditcp.runs.observers import Observer

FIGURES = (
    "loss",
    "paper_loss",
    "accuracy",
    "active_accuracy",
    "changed_accuracy",
    "exact_accuracy",
)
SHOWN_FIGURES = 50
COLUMNS = {
    "untrained": "audit_initial",
    "trained": "audit",
    "frequency baseline": "frequency_baseline",
    "copy baseline": "copy_baseline",
}


class ProgressBar(Observer):
    def __init__(self) -> None:
        self.bar = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(elapsed_when_finished=True),
            progress.TextColumn("{task.description}"),
            console=Console(stderr=True),
            refresh_per_second=2,
        )
        self.task = self.bar.add_task("", total=None)

    def start(self, folder: RunFolder) -> None:
        spec = folder.spec()
        self.bar.update(self.task, total=spec.config["steps"] if _trains(spec.config) else None)
        self.bar.start()

    def row(self, table: str, row: dict[str, Any]) -> None:
        self.bar.update(self.task, completed=row["step"])
        if table == "monitor" and {"loss", "noise_share"} <= row.keys():
            state = f"monitor loss {row['loss']:.3f}, noise {row['noise_share']:.0%}"
            self.bar.update(self.task, description=state)

    def close(self) -> None:
        self.bar.stop()


def show_result(result: dict[str, Any], folder: Path | None) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if _trains(result["config"]):
        _show_training(result, console)
    else:
        _show_numbers(result, console)
    if result.get("seal_broken"):
        print("This experiment breaks the seal on purpose: its reward panel certifies nothing.")
    if folder is not None:
        print(f"Files: {folder}")


def _trains(config: dict[str, Any]) -> bool:
    return get_object(config["experiment"]["_target_"]) is Train


def _show_numbers(result: dict[str, Any], console: Console) -> None:
    table = Table("figure", Column("value", justify="right"), box=box.SIMPLE_HEAD)
    figures = list(numbers_in(result).items())
    for key, value in figures[:SHOWN_FIGURES]:
        table.add_row(plain(".".join(key)), f"{value:.4g}")
    if len(figures) > SHOWN_FIGURES:
        table.add_row(f"and {len(figures) - SHOWN_FIGURES} more; see auditcp report")
    console.print(table)


def _show_training(result: dict[str, Any], console: Console) -> None:
    certificate, timing = result["certificate"], result["timing"]
    table = Table("held back", box=box.SIMPLE_HEAD)
    for title in COLUMNS:
        table.add_column(title, justify="right")
    for figure in FIGURES:
        values = (result[key].get(figure) for key in COLUMNS.values())
        table.add_row(figure, *("" if value is None else f"{value:.3f}" for value in values))
    console.print(table)
    print(Certificate(**certificate))
    if accounting := result.get("accounting"):
        excess = "the excess over the held-back gain is {excess:+.4f}"
        if "family_excess" in accounting:
            excess += ", or {family_excess:+.4f} without the noise's slices"
        totals = "Rewards total {reward_total:.4f}; the reward panel gained {panel_gain:.4f}"
        print(f"{totals}; {excess}.".format_map(accounting))
    print(
        f"Noise took {result['noise_share']:.1%} of {result['config']['steps']:,} steps. "
        f"The run took {timing['total_s']:.1f} s, {timing['train_s']:.1f} s of it training."
    )
