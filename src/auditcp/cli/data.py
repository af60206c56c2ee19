"""`auditcp data check|show|import`"""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from auditcp.cli.exits import fail
from auditcp.cli.text import plain
from auditcp.settings import SettingError, whole

if TYPE_CHECKING:
    from auditcp.data.generators.checkout import Choice
    from auditcp.data.pools import Pools

app = typer.Typer(help="Validate, draw or convert sources.", no_args_is_help=True)

Sources = Annotated[
    Path,
    typer.Argument(
        metavar="PATH", help="A data file or folder; or a checkout of ARC-TGI, whose code is run."
    ),
]
Generators = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CHOICE", help="Of a checkout: a name, a folder or a count. May be repeated."
    ),
]
Pairs = Annotated[
    int | None, typer.Option(metavar="N", help="Of a checkout: pairs from each generator.")
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="Of a checkout: decides the rules and the pairs.")
]
TimeLimit = Annotated[
    float | None, typer.Option(metavar="S", help="Of a checkout: CPU seconds for one task.")
]


@app.command()
def check(
    path: Sources,
    generators: Generators = None,
    pairs: Pairs = None,
    seed: Seed = None,
    time_limit: TimeLimit = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Families, counts, sizes, duplicates, conflicting labels, and what is left out and why."""
    from auditcp.cli.data_text import survey_lines
    from auditcp.data.survey import survey

    with _one_line_errors():
        pools, choice = _read(path, generators, pairs=pairs, seed=seed, time_limit=time_limit)
        found = survey(pools)
        typer.echo(
            json.dumps(found, indent=1) if as_json else "\n".join(survey_lines(found, pools.notes))
        )
        _require(choice, pools)


@app.command()
def show(
    path: Sources,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .png, .pdf or .svg. [default: a new families.png]"),
    ] = None,
    family: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A family to draw. May be repeated.")
    ] = None,
    pairs: Annotated[int, typer.Option(metavar="N", help="Pairs of each family.")] = 4,
) -> None:
    """Draw pairs of each family, in ARC's colours."""
    from auditcp.cli import data_picture as picture
    from auditcp.data.generators.checkout import is_checkout

    with _one_line_errors():
        whole("pairs", pairs, 1, picture.MAX_PAIRS)
        out = picture.destination(out)
        generators = (family or [str(picture.FAMILIES)]) if is_checkout(path) else None
        pools, choice = _read(path, generators)
        _require(choice, pools)
        shown = picture.pick(pools.pools, family if choice is None else None)
        picture.save(shown, pairs, out)
    more = f" of {len(pools.pools):,}; --family picks others" * (len(shown) < len(pools.pools))
    typer.echo(plain(f"Picture: {out} (families: {len(shown)}{more})"))


@app.command("import")
def import_(
    path: Sources,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    generators: Generators = None,
    pairs: Pairs = None,
    seed: Seed = None,
    time_limit: TimeLimit = None,
) -> None:
    """Convert sources to a folder of .npz pools."""
    from auditcp.cli.data_text import note_lines
    from auditcp.data.export import export, refuse_occupied
    from auditcp.data.files import read_files
    from auditcp.data.notices import counted

    with _one_line_errors():
        refuse_occupied(out)
        pools, choice = _read(path, generators, pairs=pairs, seed=seed, time_limit=time_limit)
        _require(choice, pools)
        export(pools, out)
        # This also fills the cache, so that the first run opens the pools at once.
        if read_files(out).fingerprint != pools.fingerprint:
            fail(f"{out} does not read back as it was written")
    total = counted(sum(pool.pairs.size for pool in pools.pools), "pair")
    for line in (
        *note_lines(pools.notes),
        f"Wrote {counted(len(pools.pools), 'family')}, {total}. To train on them:",
        f"auditcp run data=files data.path={_for_hydra_in_a_shell(out)}",
    ):
        typer.echo(plain(line))


def _for_hydra_in_a_shell(path: Path) -> str:
    if re.fullmatch(r"[A-Za-z/.][\w/.-]*", str(path), re.ASCII):
        return str(path)
    return shlex.quote('"{}"'.format(str(path).replace('"', r"\"").replace("${", r"\${")))


def _read(
    path: Path, generators: list[str] | None, **options: Any
) -> "tuple[Pools, Choice | None]":
    from auditcp.data.arc_tgi import draw_pools
    from auditcp.data.files import read_files
    from auditcp.data.generators.checkout import choose, is_checkout

    given = {name: value for name, value in options.items() if value is not None}
    if is_checkout(path):
        choice = choose(path, generators or "all")
        return draw_pools(path, choice, **given), choice
    if generators or given:
        option = next(iter(given), "generators")
        raise SettingError(option, f"is for a checkout of ARC-TGI, and {path} is not one")
    return read_files(path), None


def _require(choice: "Choice | None", pools: "Pools") -> None:
    from auditcp.data.arc_tgi import require

    if choice is not None:
        require(choice, pools)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    from auditcp.data.formats.reading import DataError

    try:
        yield
    except SettingError as error:
        fail(f"--{error.setting.replace('_', '-')}: {error.problem}", 2)
    except DataError as error:
        fail(str(error), 2)
