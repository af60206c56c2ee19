"""The `auditcp` command and its subcommands."""

from pathlib import Path
from typing import Annotated

import typer

from auditcp.cli import data, tails

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


Runs = Annotated[Path, typer.Argument(metavar="DIR", help="A folder of runs: a command's out=.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"auditcp {version('auditcp')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Curriculum learning paid by signed progress on a sealed audit panel."""


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def run(context: typer.Context) -> None:
    """Train one run, or a sweep with -m."""
    from auditcp.cli.run import run_with_hydra

    run_with_hydra(context.args)


@app.command()
def status(
    directory: Runs,
    as_json: Annotated[bool, typer.Option("--json", help="Print every run as JSON.")] = False,
) -> None:
    """Say how each run under DIR stands, and why."""
    from auditcp.cli.errors import one_line_errors
    from auditcp.cli.status import show_status

    with one_line_errors():
        show_status(directory, as_json)


@app.command(context_settings={"ignore_unknown_options": True})
def resume(
    directory: Runs,
    overrides: Annotated[
        list[str] | None, typer.Argument(help="More seeds, as 'seed=range(40)'; launcher settings.")
    ] = None,
) -> None:
    """Finish a sweep, or add seeds. It runs the code that it was submitted with."""
    from auditcp.cli.errors import one_line_errors
    from auditcp.cli.resume import resume_sweep

    with one_line_errors():
        resume_sweep(directory, overrides or [])


@app.command()
def cancel(directory: Runs) -> None:
    """Stop the runs under DIR. Each saves first, and can be resumed."""
    from auditcp.cli.cancel import cancel_sweep
    from auditcp.cli.errors import one_line_errors

    with one_line_errors():
        cancel_sweep(directory)


@app.command()
def report(
    directory: Runs,
    to: Annotated[Path | None, typer.Option(help="Where to write. [default: DIR]")] = None,
    against: Annotated[
        str | None, typer.Option(help="The group that the others are compared with.")
    ] = None,
) -> None:
    """Tables and figures over seeds. It writes report.html, summary.json, CSV, LaTeX and PDF."""
    from auditcp.cli.report import write_report

    write_report(directory, to, against)


@app.command()
def sync(
    directory: Runs,
    follow: Annotated[bool, typer.Option("--follow", help="Keep mirroring as runs grow.")] = False,
    project: Annotated[str | None, typer.Option(help="[default: each run's own]")] = None,
    entity: Annotated[str | None, typer.Option(help="[default: each run's own]")] = None,
) -> None:
    """Mirror the runs under DIR to W&B."""
    from auditcp.cli.sync import sync_runs

    sync_runs(directory, follow, project, entity)


@app.command()
def dashboard(
    project: Annotated[str | None, typer.Option(help="[default: the logger's]")] = None,
    entity: Annotated[str | None, typer.Option(help="[default: your W&B default]")] = None,
) -> None:
    """Build the W&B workspace."""
    from auditcp.cli.dashboard import build_dashboard

    build_dashboard(project, entity)


@app.command()
def certify(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The first model's losses.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The last model's losses.")],
    max_loss: Annotated[float, typer.Option(metavar="R", help="Every loss lies in [0, R].")],
    candidates: Annotated[
        int, typer.Option(metavar="N", help="How many models AFTER was picked from on this data.")
    ] = 1,
    delta: Annotated[float, typer.Option(metavar="D", help="The chance that it is wrong.")] = 0.05,
    as_json: Json = False,
) -> None:
    """A certificate from any model's per-example losses."""
    from auditcp.cli.certify import certify

    certify(before, after, max_loss, candidates, delta, as_json)


app.add_typer(data.app, name="data")
app.add_typer(tails.app, name="tails")


def main() -> None:
    app(prog_name="auditcp")
