import csv
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest

from tests.desk.support import LEDGER, OUT, REGISTER, imported, portfolio, sheet, sign
from tests.support import run

ATTACK = "=HYPERLINK(1)"


def test_the_worklist_leads_with_what_is_most_urgent(capsys):
    imported(**portfolio(), as_of=date(2026, 6, 10))
    assert run(capsys, "review", OUT, "--out", "w.xlsx").code == 0
    rows = sheet("w.xlsx")
    assert [(row["Priority"], row["File"][:7], row["Days left"]) for row in rows[:6]] == [
        ("In grace", "OG-4107", 7),
        ("Fault", "OG-4105", None),
        ("Fault", "OG-4102", None),
        ("Fault", "OG-4109", None),
        ("Paid, not owed", "OG-4111", None),
        ("In order", "OG-4101", None),
    ]
    short = rows[2]
    assert (short["Due"], short["Paid"], short["Difference"]) == (5750, 5000, -750)
    assert short["Deadline"] == datetime(2026, 3, 22)
    assert short["Cited line"].endswith("amount $ 5,000.00")
    assert "ledger.csv row 3" in short["Rejected lines"]
    assert (
        "register.csv row 3" in short["Source rows"] and "ledger.csv row 17" in short["Source rows"]
    )
    assert rows[4]["Paid when not due"] == 1250
    page = openpyxl.load_workbook("w.xlsx")["Worklist"]
    assert (page.freeze_panes, page.auto_filter.ref) == ("C2", "A1:AA15")


def test_money_that_counts_for_nothing_has_its_own_sheet(capsys):
    imported(**portfolio())
    run(capsys, "review", OUT, "--out", "w.xlsx")
    unmatched = {row["Reference"]: row for row in sheet("w.xlsx", "Unmatched money")}
    assert unmatched["Used field truck"]["Amount"] == 27350
    assert (
        "Offered to OG-4101-2026"
        in unmatched["Gravel for the equipment yard, invoice 312"]["Why it is here"]
    )
    assert "Delay rental 2026 OG-4104" not in unmatched  # rejected for OG-4105, counted for its own


def hostile():
    ledger = f"{LEDGER}2026-05-20,-5.00,reversal {ATTACK},+cmd,-2+3,\x1b[31m\n"
    ledger += f"2026-05-21,9.00,toner,{ATTACK},,cleared\n"
    imported(REGISTER.replace("Alder Creek LLC", "@SUM(1)"), ledger)


def test_no_cell_of_a_workbook_is_a_formula(capsys):
    hostile()
    run(capsys, "review", OUT, "--out", "w.xlsx")
    cells = [cell for page in openpyxl.load_workbook("w.xlsx") for row in page for cell in row]
    assert [cell.data_type for cell in cells if cell.value in (ATTACK, "+cmd")] == ["s", "s"]
    assert "f" not in {cell.data_type for cell in cells}


def test_no_text_in_a_csv_starts_like_a_formula(capsys):
    hostile()
    run(capsys, "review", OUT, "--out", "w.csv")
    text = "".join(Path(name).read_text("utf-8-sig") for name in ("w.csv", "w-unmatched.csv"))
    cells = [cell for row in csv.reader(text.splitlines(keepends=True)) for cell in row]
    assert {f"'{ATTACK}", "'+cmd", "'@SUM(1)", "'-2+3"} <= set(cells)
    assert {cell for cell in cells if cell[:1] in tuple("=+-@")} == {"-1000.00", "-5.00"}


def test_a_file_that_cannot_be_read_heads_the_worklist(capsys):
    imported()
    (OUT / "files/torn.txt").write_text("half a file")
    assert run(capsys, "review", OUT, "--out", "w.xlsx").code == 2
    assert [(row["Priority"], row["File"]) for row in sheet("w.xlsx")] == [
        ("Unreadable", "torn.txt"),
        ("In order", "OG-1001-2026"),
    ]


def test_unconfirmed_decisions_are_not_overwritten(capsys):
    imported()
    review = ("review", OUT, "--out", "w.xlsx")
    assert [run(capsys, *review).code for _ in range(2)] == [0, 0]
    sign("w.xlsx", "OG-1001-2026", Decision="agree", Name="A. Clerk")
    refused = run(capsys, *review)
    assert refused.code == 2 and "rentaldue confirm w.xlsx" in refused.err
    assert run(capsys, "confirm", "w.xlsx").code == 0
    assert run(capsys, *review).code == 0
    sign("w.xlsx", "OG-1001-2026", Reason="half done")
    assert [run(capsys, *review, *more).code for more in ((), ["--overwrite"])] == [2, 0]


@pytest.mark.parametrize(("out", "theirs"), [("ledger.csv",) * 2, ("w.csv", "w-unmatched.csv")])
def test_a_file_that_is_no_worklist_is_not_overwritten(capsys, out, theirs):
    imported()
    Path(theirs).write_text(LEDGER)
    assert run(capsys, "review", OUT, "--out", out).code == 2
    assert Path(theirs).read_text() == LEDGER
