import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcp import sheets
from auditcp.settings import SettingError
from auditcp.sheets import read_sheet


def read(folder, content):
    path = folder / "losses.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sheet(path, ["loss"], ["id"])


SAVED = {
    "clean": "id,loss\na,0.5\nb,-1250.25\n",
    "semicolons": "id;loss\na;0.5\nb;-1250.25",
    "tabs": "id\tloss\na\t0,5\nb\t-1250,25\n",
    "decimal commas": "id;loss\na;0,5\nb;-1.250,25\n",
    "quoted commas": 'id,loss\na,"0,5"\nb,"-1250,25"\n',
    "grouped": 'id,loss\na,50%\nb,"\u22121,250.25"\n',
    "windows": "\ufeffid,loss\r\na,0.5\r\nb,-1250.25\r\n",
    "old mac": "id,loss\ra,0.5\rb,-1250.25\r",
    "title": 'Loss,,\n"By id; on Monday, late"\n\nid,loss,\na,0.5,\nb,-1250.25,\n',
    "separator hint": "sep=;\nid;loss\na;0,5\nb;-1250,25\n",
    "empty rows": "\nid,loss\n\na,0.5\n,\n  \nb,-1250.25\n\n",
    "headers": " LOSS , Id ,note\n 0.5 , a \n-1250.25,b,x\n",
    "other columns": b'id,note,loss\na,"caf\xe9,\nau lait",0.5\nb,,-1.25025E+03\n',
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    sheet = read(tmp_path, content)
    assert sheet.numbers["loss"].tolist() == [0.5, -1250.25]
    assert sheet.texts == {"id": ["a", "b"]}


def test_one_column_keeps_its_decimal_commas_and_needs_no_text_column(tmp_path):
    sheet = read(tmp_path, "loss\n0,125\n1,250\n")
    assert sheet.numbers["loss"].tolist() == [0.125, 1.25]
    assert sheet.texts == {}


def test_a_long_file_keeps_every_row_and_names_a_late_fault(tmp_path):
    content = "loss\n" + "".join(f"{i}\n" for i in range(sheets.BATCH))
    assert read(tmp_path, content).numbers["loss"].tolist() == list(range(sheets.BATCH))
    with pytest.raises(SettingError, match=f"row {sheets.BATCH + 2}: 'loss' is 'x'"):
        read(tmp_path, content + "x\n1\n")


def test_errors_name_the_row_in_the_file(tmp_path):
    sheet = read(tmp_path, "Title\n\nid,loss\na,1\n\nb,2\n")
    assert str(sheet.error(1, "is too high")).endswith("losses.csv, row 6: is too high")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,loss\n", "has no rows"),
        ("Title\nid,cost\na,1\n", "no column 'loss'; row 2 has 'id', 'cost'"),
        ("Loss,LOSS\n1,2\n", "row 1: 2 columns are named 'loss'"),
        ("id,loss\na,1\n\nb,\n", "row 4: 'loss' is empty"),
        ("id,loss\na,1\nb,nan\n", "row 3: 'loss' is 'nan', not a finite number"),
        ("id,loss\na,1_0\n", "not a finite number"),
        ("id,loss\na,0,5\n", "row 2: has 3 cells under 2 column names"),
        ('id,loss\na,"1,234"\nb,7\n', "row 2: 'loss' is '1,234', which may be 1.234 or 1234"),
        ("id;loss\na;986\nb;56.539\n", "row 3: 'loss' is '56.539', which may be"),
        ("id;loss\na;0,5\nb;0.5\n", "row 3: 'loss' is '0.5', but other cells use the other"),
        ('id,loss\na,1\n"b,2\nc,3\n', "row 3: has a stray quotation mark"),
        ("id,loss\na,1\nb,2\nTotal,3\n", "row 4: 'Total' looks like a summary row"),
        ("id,loss\na,1\n".encode("utf-16"), "is not UTF-8 text"),
    ],
)
def test_a_bad_or_ambiguous_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(SettingError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_BYTES"])
def test_a_file_over_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(sheets, limit, 2)
    with pytest.raises(SettingError, match="over the limit of 2"):
        read(tmp_path, "loss\n1\n2\n3\n")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SettingError, match=r"absent\.csv: No such file"):
        read_sheet(tmp_path / "absent.csv", ["loss"])


@given(
    values=st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=8),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
)
def test_any_float_comes_back_exactly(tmp_path_factory, values, separator, mark):
    values = [*values, 0.5]
    path = tmp_path_factory.getbasetemp() / "floats.csv"
    with path.open("w", newline="") as file:
        rows = [(i, repr(value).replace(".", mark)) for i, value in enumerate(values)]
        csv.writer(file, delimiter=separator).writerows([("id", "loss"), *rows])
    assert read_sheet(path, ["loss"]).numbers["loss"].tolist() == values
