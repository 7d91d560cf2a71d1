"""Small spreadsheets written in the test, and the rows that they come to."""

import csv
import io
import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from rentaldue.desk.findings import examine_paths
from rentaldue.desk.importer import ImportJob, import_portfolio
from rentaldue.desk.reconciliation import reconcile
from rentaldue.errors import InputError
from tests.support import DATA

PORTFOLIO = DATA / "portfolio"
EXPECTED = [json.loads(line) for line in (PORTFOLIO / "expected.jsonl").read_text().splitlines()]
OUT = Path("out")

REGISTER = """\
agreement id,counterparty,effective date,payment rate,quantity,grace period,condition clause,notes
OG-1001,Alder Creek LLC,2023-06-01,10.00,100,30,rate amendments and releases apply,covers Tract 6
"""
HEADINGS = "date,amount,reference,payee,instrument,status\n"
LEDGER = HEADINGS + "2026-05-20,1000.00,rental 2026 OG-1001,Alder Creek LLC,4100,cleared\n"
EVENTS = "agreement id,kind,effective,in force to,description\n"


def imported(register=REGISTER, ledger=LEDGER, events=None, **job):
    """Each table is a path, or its text. $1,000.00 is due on 2026-06-01 unless told otherwise."""
    tables = {}
    for name, table in {"register": register, "ledger": ledger, "events": events}.items():
        tables[name] = Path(f"{name}.csv") if isinstance(table, str) else table
        if isinstance(table, str):
            tables[name].write_text(table, encoding="utf-8")
    usual = {"year": 2026, "out": OUT, "as_of": date(2026, 12, 18)}
    return import_portfolio(ImportJob(**tables, **usual | job))


def reviewed(as_of=None):
    reconciliation = reconcile(examine_paths([OUT]), as_of)
    assert not reconciliation.unreadable
    return reconciliation


def rows(*tables, **options):
    imported(*tables, **options)
    return [item.row for item in reviewed().items]


def only_file(*tables, **options):
    imported(*tables, **options)
    (item,) = reviewed().items
    return item.finding.obligation()


def refusal(*tables, **options):
    with pytest.raises(InputError) as raised:
        imported(*tables, **options)
    return str(raised.value)


def portfolio(dialect="clean", **tables):
    return {path.stem: path for path in (PORTFOLIO / dialect).iterdir()} | tables


def graded(found):
    return [{name: row.to_json()[name] for name in EXPECTED[0]} for row in found]


def clean(table):
    with (PORTFOLIO / "clean" / f"{table}.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def as_text(table, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator="\n").writerows(table)
    return stream.getvalue()


def workbook(name="book.xlsx", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, table in sheets.items():
        page = book.create_sheet(title)
        for row in csv.reader(table.splitlines()) if isinstance(table, str) else table:
            page.append(row)
    book.save(name)
    return Path(name)


def sheet(path, name="Worklist"):
    headings, *below = openpyxl.load_workbook(path)[name].iter_rows(values_only=True)
    return [dict(zip(headings, row, strict=True)) for row in below]


def sign(path, file_id, **cells):
    """Type into a worklist's row: `Correct_lines="none"`."""
    book = openpyxl.load_workbook(path)
    page = book["Worklist"]
    headings = [cell.value for cell in page[1]]
    (row,) = (row for row in page.iter_rows(min_row=2) if row[1].value == file_id)
    for heading, value in cells.items():
        row[headings.index(heading.replace("_", " "))].value = value
    book.save(path)
