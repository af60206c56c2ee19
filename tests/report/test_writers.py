import csv
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from rich.console import Console

from auditcp.report.content import Column, Curves, Report, Section, Series, Table
from auditcp.report.stats import Difference, Estimate
from auditcp.report.writers.data import as_csv
from auditcp.report.writers.figures import _draw, draw_all
from auditcp.report.writers.latex import as_latex
from auditcp.report.writers.page import as_html
from auditcp.report.writers.terminal import show

ODD = "=<b>[red]$\\x_1$ & 50%\x1b[2J"
SPELLED = ODD.replace("\x1b", "\\x1b")
TABLE = Table(
    "t",
    "Title",
    "Caption.",
    [Column("group", "group"), Column("seeds", "n"), Column("x", "x"), Column("d", "Δ x", "+.2f")],
    [
        [ODD, 3, Estimate(1 / 3, 0.25, 0.1, 0.6, 3), Difference(-1.0, 1.0, -2.0, 0.0, 3, 2, 1, 0)],
        ["[one]", 2, Estimate(2.0, None, None, None, 1), None],
    ],
)
REPORT = Report(ODD, "Overview.", [ODD], {"train": Section([TABLE], [ODD], ODD)})


def terminal(width):
    console = Console(file=io.StringIO(), width=width, markup=False)
    show(REPORT, console)
    return console.file.getvalue()


@pytest.mark.parametrize("width", [60, 80, 200])
def test_the_terminal_keeps_numbers_whole_at_any_width(width):
    text = terminal(width)
    assert max(map(len, text.splitlines())) <= width
    for cell in ("0.333±0.250", "-1.00 [-2.00, +0.00] 2/3 (1 tied)", "2.000 (n=1)", SPELLED):
        assert cell in text
    assert "\x1b" not in text


def test_csv_has_full_precision_and_no_formulas():
    first, second = csv.DictReader(io.StringIO(as_csv(TABLE)))
    assert (first["group"], float(first["x.mean"])) == (f"'{SPELLED}", 1 / 3)
    assert (first["d.mean"], first["d.wins"]) == ("-1.0", "2")
    assert (second["x.sd"], second["d.mean"]) == ("", "")


def test_latex_escapes_text():
    first, second = as_latex(TABLE).splitlines()[5:7]
    assert first.startswith(r"=$<$b$>${[}red{]}\$\textbackslash{}x\_1\$ \& 50\%")
    assert r"& 0.333 $\pm$ 0.250 & $-$1.00" in first
    assert second.startswith("{[}one{]} & ")


def test_the_page_shows_users_text_as_text():
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed(as_html(REPORT, {}))
    assert "b" not in tags
    assert texts.count(SPELLED) == 5


@pytest.mark.parametrize("log", [False, True])
def test_figures_show_names_literally(log):
    series = Series("_$\\nonsense$ 色", np.ones((3, 2)), np.array([1.0, 10.0]))
    (drawn,) = draw_all([Curves("c", "", "", "x", "y", {ODD: [series]}, log)]).values()
    assert series.name in drawn.svg.decode()
    assert "mathdefault" not in drawn.svg.decode()
    assert drawn.pdf.startswith(b"%PDF")


def test_latex_has_no_letter_that_pdflatex_refuses_and_keeps_hyphens_apart():
    titles = ["α", "ε", "its ω", "log₂(1/α) there", "loss − ln 10", "2Δ", "δ", "Γ"]
    table = Table("t", "", "", [Column(t, t) for t in titles], [["a---b", *range(7)]])
    text = as_latex(table)
    assert text.isascii()
    assert "log$_2$(1/$\\alpha$) there" in text
    assert "a-{}-{}-b" in text


@pytest.mark.parametrize("log", [False, True])
def test_panels_that_share_an_axis_have_one_range_that_holds_every_point(log):
    x = np.array([1.0, 2.0, 3.0])
    means = {"a": [5, 6, 7], "b": [-1, 0.01, 1], "c": [np.nan, 90, 80]}
    panels = {name: [Series("", np.tile(y, (3, 1)), x)] for name, y in means.items()}
    canvas = _draw(Curves("c", "", "", "x", "y", panels, log), {})
    ((low, high),) = {axes.get_ylim() for axes in canvas.axes}
    assert (0 < low <= 0.01 if log else -10 < low <= -1) and 90 <= high < 200
