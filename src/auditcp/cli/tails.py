"""`auditcp tails`: the options. The commands import their libraries only when they run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from auditcp.cli.exits import fail
from auditcp.settings import SettingError

app = typer.Typer(help="How hard a proxy can be optimised before it harms.", no_args_is_help=True)

Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw to a .png, .svg or .pdf.")]


@app.command()
def exact(
    goal: Annotated[str, typer.Option(metavar="FAMILY", help="Such as uniform or normal:sigma=2.")],
    discrepancy: Annotated[
        str, typer.Option(metavar="FAMILY", help="Such as power_law:exponent=3.5,minimum=0.01.")
    ],
    noise_ratio: Annotated[
        float | None,
        typer.Option(
            "--noise-ratio",
            "--epsilon",
            metavar="E",
            help="sd(discrepancy) / sd(goal), in place of the discrepancy's scale.",
        ),
    ] = None,
    alpha: Annotated[
        list[float] | None,
        typer.Option(metavar="A", help="The share kept; may be repeated. [default: a curve]"),
    ] = None,
    points: Annotated[int, typer.Option(metavar="N", help="Of the curve.")] = 200,
    down_to: Annotated[float, typer.Option(metavar="A", help="The curve's last share.")] = 1e-30,
    as_json: Annotated[bool, typer.Option("--json", help="Print the points as JSON.")] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print only the regime and the goal's peak.")
    ] = False,
    plot: Plot = None,
) -> None:
    """The threshold, expected goal and correlation among the top share by goal + discrepancy.

    \b
    Families, with their parameters:
      uniform:low=0,high=1      exponential:rate=1    negative_exponential:rate=1
      normal:mean=0,sigma=1     lognormal:mu=0,sigma=1
      power_law:exponent=B,minimum=1
      worst_case:epsilon=E      a discrepancy, for a negative_exponential goal
    """
    from auditcp.cli.tails_exact import show_exact
    from auditcp.tails.exact import Proxy, spaced_alphas

    with _bad_input(plot):
        proxy = Proxy(goal, discrepancy, noise_ratio)
        title = f"goal {goal}, discrepancy {discrepancy}, noise ratio {proxy.noise_ratio:.4g}"
        show_exact(proxy, title, alpha or spaced_alphas(points, down_to), as_json, summary, plot)


@app.command()
def diagnose(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, with a row per candidate.")],
    measure: Annotated[str, typer.Option(metavar="COLUMN", help="What you select by.")],
    goal: Annotated[str, typer.Option(metavar="COLUMN", help="What you really want.")],
    lower_measure: Annotated[
        bool, typer.Option("--lower-measure", help="A lower measure is better, as for a loss.")
    ] = False,
    lower_goal: Annotated[
        bool, typer.Option("--lower-goal", help="A lower goal is better.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    plot: Plot = None,
) -> None:
    """From samples: whether selecting harder by a measure still helps the goal."""
    from auditcp.cli.tails_diagnose import show_diagnosis

    with _bad_input(plot):
        show_diagnosis(file, measure, goal, (lower_measure, lower_goal), as_json, plot)


@contextmanager
def _bad_input(plot: Path | None) -> Iterator[None]:
    try:
        if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise SettingError("--plot", f"must end in .png, .svg or .pdf, unlike {plot}")
        yield
    except SettingError as error:
        fail(str(error), 2)
