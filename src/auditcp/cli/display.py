"""A single run on the terminal: its progress bar and its result."""

from pathlib import Path
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Table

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
        self.bar.update(self.task, total=folder.spec().config["steps"])
        self.bar.start()

    def row(self, table: str, row: dict[str, Any]) -> None:
        self.bar.update(self.task, completed=row["step"])
        if table == "monitor":
            state = f"monitor loss {row['loss']:.3f}, noise {row['noise_share']:.0%}"
            self.bar.update(self.task, description=state)

    def close(self) -> None:
        self.bar.stop()


def show_result(result: dict[str, Any], folder: Path | None) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    certificate, timing = result["certificate"], result["timing"]
    table = Table(f"{certificate['n']:,} held-back units", box=box.SIMPLE_HEAD)
    for title in COLUMNS:
        table.add_column(title, justify="right")
    for figure in FIGURES:
        values = (result[key].get(figure) for key in COLUMNS.values())
        table.add_row(figure, *("" if value is None else f"{value:.3f}" for value in values))
    console.print(table)
    print(_claim(certificate))
    if accounting := result.get("accounting"):
        print(
            "Rewards total {reward_total:.4f}; the reward panel gained {panel_gain:.4f}; "
            "the excess over the held-back gain is {excess:+.4f}.".format_map(accounting)
        )
    print(
        f"Noise took {result['noise_share']:.1%} of {result['config']['steps']:,} steps. "
        f"The run took {timing['total_s']:.1f} s, {timing['train_s']:.1f} s of it training."
    )
    if folder is not None:
        print(f"Files: {folder}")


def _claim(certificate: dict[str, Any]) -> str:
    measured = f"The held-back gain is {certificate['gain']:.3f}."
    if certificate["lower_bound"] <= 0:
        return f"{measured} That certifies no true fall (bound {certificate['lower_bound']:.3f})."
    return (
        f"{measured} With probability {1 - certificate['delta']:g} the true loss fell by at least "
        f"{certificate['lower_bound']:.3f}."
    )
