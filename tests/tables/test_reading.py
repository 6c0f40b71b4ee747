"""Each way of saving a table gives the same numbers, or a message that names the cause."""

import re

import numpy as np
import openpyxl
import pytest

from fuzzyglobal.errors import DataError, OptionError
from fuzzyglobal.tables import delimited, sheet
from fuzzyglobal.tables.read import read_table
from fuzzyglobal.tables.sheet import TableNote
from tests.tables.samples import CLEAN, NAMES, VALUES, read

pytestmark = pytest.mark.filterwarnings("ignore::fuzzyglobal.tables.sheet.TableNote")

HEADER, *ROWS = CLEAN.splitlines()
BODY = "\n".join(ROWS) + "\n"
SEMICOLONS = CLEAN.replace(",", ";")
COMMAS = SEMICOLONS.replace(".", ",")


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


def quoted(text, separator):
    return each_line(text, lambda line: '"' + '","'.join(line.split(separator)) + '"')


SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned": each_line(CLEAN, lambda line: "  " + line.replace(",", "   ")),
    "spaces after commas": CLEAN.replace(",", ", "),
    "semicolons": SEMICOLONS,
    "decimal commas": COMMAS,
    "decimal commas and tabs": COMMAS.replace(";", "\t"),
    "decimal commas and spaces": COMMAS.replace(";", " "),
    "quoted": quoted(CLEAN, ","),
    "quoted decimal commas": quoted(COMMAS, ";"),
    "thousands commas": re.sub(r"(?m)^(\d)(\d{3})", r'"\1,\2"', CLEAN),
    "thousands points": re.sub(r"(?m)^(\d)(\d{3})", r"\1.\2", COMMAS),
    "thousands spaces": re.sub(r"(?m)^(\d)(\d{3})", "\\1\u00a0\\2", COMMAS),
    "minus sign": CLEAN.replace("-", "−"),
    "separator line": "sep=;\n" + COMMAS,
    "title": "Bench run\n\n" + CLEAN,
    "title with separators": "Bench run, second day,\n,,\n" + CLEAN,
    "details": "Rows,5\nDate,2026-03-01\n\n" + CLEAN,
    "comments": "# logger 2.1\n# " + CLEAN,
    "savetxt": "# " + CLEAN.replace(",", " "),
    "units": f"{HEADER}\n1/min,%,Nm\n{BODY}",
    "no units": f"{HEADER}\n-,-,-\n{BODY}",
    "dates": "day;" + COMMAS.replace("\n", "\n01.03.2026;", len(ROWS)),
    "groups": "inputs,,output\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": each_line(CLEAN, lambda line: line + ","),
    "trailing separators below": f"{HEADER}\n" + each_line(BODY, lambda line: line + ","),
    "first labels": f"run,{HEADER}\n" + each_line(BODY, lambda line: f'"Run 4; a, b",{line}'),
    "last labels": f"{HEADER},day\n" + each_line(BODY, lambda line: f"{line},2026-03-01"),
    "one long remark": f'{HEADER},remark\n{ROWS[0]},"two\nlines"\n' + "\n".join(ROWS[1:]),
    "row numbers": f",{HEADER}\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS)),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_saved_forms_give_the_same_columns(tmp_path, text):
    X, y, _ = read(tmp_path, text)
    assert (*X.columns, *y.columns) == NAMES
    assert np.array_equal(np.hstack([X, y]), VALUES)


@pytest.mark.parametrize("form", ["clean", "tabs", "decimal commas", "decimal commas and spaces"])
@pytest.mark.parametrize("title", ["", "Bench\n"])
def test_without_a_header_the_first_row_is_data(tmp_path, form, title):
    with pytest.warns(TableNote, match="no header"):
        X, y, _ = read(tmp_path, title + SAME[form].split("\n", 1)[1])
    assert (X.columns, y.columns) == (("x1", "x2"), ("y",))
    assert np.array_equal(np.hstack([X, y]), VALUES)


@pytest.mark.parametrize("cell", ["", "NaN", "inf", "1e999", "n/a", "#DIV/0!", "about 5", "1_0"])
@pytest.mark.parametrize("row", [0, 2, 4])
@pytest.mark.parametrize("column", [0, 2])
def test_a_faulty_cell_is_named(tmp_path, cell, row, column):
    cells = [line.split(",") for line in ROWS]
    cells[row][column] = cell
    text = "\n".join([HEADER, "", *map(",".join, cells)])
    with pytest.raises(DataError, match=f"Row {row + 3} of .* column '{NAMES[column]}'"):
        read(tmp_path, text)


REFUSED = {
    "is empty": "",
    "no rows of numbers": HEADER,
    "Row 2 .* 'n/a'": f"{HEADER}\nn/a,n/a,n/a\n{BODY}",
    "Row 1 .* no value in column 2": "5,,7\n" + BODY,
    "Row 1 .* --header 1": "speed,2020,2021\n" + BODY,
    "Row 2 .* 5 cell": COMMAS.replace(";", ","),
    "Row 7 .* 2 cell": CLEAN + "1,2\n",
    "Row 7 .* 4 cell": CLEAN + "1,2,3,4\n",
    "Row 7 .* decimal mark is a comma": COMMAS + "1;2.5;3\n",
    "Row 2 .* '12 kg'": "a,mass,y\n1,12 kg,2\n2,13 kg,3\n3,15 kg,5\n",
    "Row 2 .* '1,200' .* --decimal": "x;y\n1,200;1\n2,400;2\n3,100;4\n",
    "Row 2 .* '1.200' .* --decimal": "x;y\n1.200;1\n2.400;2\n3.100;4\n",
    "Row 3 .* stray quote": 'x,y,remark\n1,2,a\n2,3,"b\n3,5,c\n4,6,d\n',
    "Row 5 .* 'Total'": "run,x,y\na,1,2\nb,2,3\nc,3,5\nTotal,6,10\n",
    "Row 2 .* no value in column 'y'": "a,b,y\n1,2,\n2,3,\n3,5,\n",
    "needs a column of numbers": "x\n1\n2\n3\n",
    "past the limit of 4096": "1," * 5000 + "1\n",
}


@pytest.mark.parametrize(("message", "text"), REFUSED.items(), ids=REFUSED)
def test_refusals_name_the_cause(tmp_path, message, text):
    with pytest.raises(DataError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("block", [1, 2, 3])
def test_the_quick_reader_hands_over_without_losing_a_row(tmp_path, monkeypatch, block):
    monkeypatch.setattr(delimited, "BLOCK_LINES", block)
    rows = [f"{row},fine" for row in ROWS]
    rows[2] = f'{ROWS[2]},"two\n1,2,3,lines"'
    X, y, _ = read(tmp_path, "\n".join([f"{HEADER},remark", *rows]))
    assert np.array_equal(np.hstack([X, y]), VALUES)


def test_a_fault_past_the_sample_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_LINES", 300)
    with pytest.raises(DataError, match=r"Row 1002 .* 'x' in column 'load'"):
        read(tmp_path, CLEAN + BODY * 199 + "1,x,3\n" + BODY)


def test_options_settle_what_is_ambiguous(tmp_path):
    text = "x;y\n1,200;1\n2,400;2\n"
    assert read(tmp_path, text, decimal="comma").X.values.tolist() == [[1.2], [2.4]]
    assert read(tmp_path, text, decimal="point").X.values.tolist() == [[1200], [2400]]
    X, y, _ = read(tmp_path, "0,1,2\n" + BODY, header=1)
    assert (X.columns, y.columns, len(y)) == (("0", "1"), ("2",), len(ROWS))
    with pytest.raises(OptionError, match="decimal"):
        read(tmp_path, text, decimal="dot")


def test_what_is_left_out_is_said(tmp_path):
    with pytest.warns(TableNote, match="labels: column 'day'"):
        read(tmp_path, SAME["last labels"])
    with pytest.warns(TableNote, match="Skipped row 2 .* row 1 gives the names"):
        read(tmp_path, SAME["units"])


def test_other_encodings_and_sizes_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n1,2\n°C,3\n", encoding="cp1252")
    with pytest.raises(DataError, match=r"Row 3 .* not UTF-8"):
        read_table(path)
    monkeypatch.setattr(sheet, "MAX_BYTES", 5)
    with pytest.raises(DataError, match="limit"):
        read_table(path)


def test_random_files_are_read_or_refused(tmp_path):
    generator = np.random.default_rng(0)
    pieces = ["1", "2.5", "3,5", "-4", "a", '"', "#", " ", ",", ",", ";", "\t", "\n", "\n", "\0"]
    answered = 0
    for _ in range(600):
        try:
            X, y, _ = read(tmp_path, "".join(generator.choice(pieces, generator.integers(40))))
        except DataError:
            continue
        answered += 1
        assert np.isfinite(np.hstack([X, y])).all()
    assert answered


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Nothing but a remark"])
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


def test_a_workbook_with_a_title_and_numbers_stored_as_text(tmp_path):
    rows = [[None, *row] for row in [["Bench run"], [], NAMES, *VALUES.tolist()]]
    rows[4][2] = str(rows[4][2]).replace(".", ",")
    table = read_table(workbook(tmp_path / "data.XLSX", runs=rows))
    assert table.names[1:] == NAMES
    assert np.array_equal(table.numbers([1, 2, 3]), VALUES)


def test_workbook_refusals(tmp_path):
    rows = [NAMES, *VALUES.tolist()]
    path = workbook(tmp_path / "data.xlsx", first=rows, second=[*rows, [1, "=A1", 3]])
    with pytest.raises(DataError, match="'first', 'second'; name one with --sheet"):
        read_table(path)
    with pytest.raises(DataError, match=r"Row 7 .* no value in column 'load'"):
        read_table(path, sheet="second").numbers([0, 1])
    with pytest.raises(DataError, match="no sheet 'third'"):
        read_table(path, sheet="third")
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(DataError, match="damaged"):
        read_table(path)
