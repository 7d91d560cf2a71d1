"""Rows that look like a full payment of the $1,000.00 due, and are something else."""

import pytest

from tests.desk.support import imported, refusal, rows

RENTAL = "rental 2026 OG-1001,Alder Creek LLC"
TYPED = f"Date,Type,Num,Memo,Name,Amount\n2026-05-20,Check,4100,{RENTAL},1000.00\n"
SPLIT = (
    "Date,Check No,Memo,Payee,Check Amount,Applied\n"
    f"2026-05-20,41,{RENTAL},1000.00,600.00\n2026-05-20,41,gravel,Alder Creek LLC,1000.00,400.00\n"
)


def paid(ledger):
    return rows(ledger=ledger)[0].paid_cents


def test_a_split_cheque_pays_each_row_its_share():
    assert paid(SPLIT) == 60000
    assert "'Applied' may be its shares" in refusal(ledger=SPLIT + "2026-05-21,42,a,B,5.00,9.00\n")


def test_a_repeated_amount_without_shares_is_noted():
    ledger = SPLIT.replace("600.00", "").replace("400.00", "")
    assert "check that it is no total" in imported(ledger=ledger).tie_out.tables[-1].notes[-1]


def test_quickbooks_check_detail():
    cheque = "Check,{},05/20/2026,{},,-{sum}\n,,,,,-{sum},{sum}\nTOTAL,,,,,-{sum},{sum}\n"
    ledger = "Type,Num,Date,Memo,Name,Paid Amount,Original Amount\n"
    ledger += cheque.format(1, RENTAL, sum="1000.00") + cheque.format(2, "fuel,Depot", sum="5.00")
    assert paid(ledger) == 100000
    tie_out = imported(ledger=ledger).tie_out
    assert (tie_out.read.rows, tie_out.read.cents) == (6, {"$": 100500})
    assert not any("own total" in note for note in tie_out.tables[-1].notes)


@pytest.mark.parametrize(
    ("row", "cents"),
    [
        ("2026-05-28,Reversal,4100", 0),
        ("2026-05-28,Void Check,4100", 0),
        ("2026-05-28,Check Refund,4100", 0),
        ("2026-05-28,Void Check,4101", 100000),
        ("2026-05-10,Void Check,4100", 100000),
        ("2026-05-10,A/P Invoice,77", 100000),
        ("2026-05-10,Invoice - Standard,77", 100000),
    ],
)
def test_a_second_row_in_an_export_that_signs_nothing(row, cents):
    assert paid(f"{TYPED}{row},{RENTAL},1000.00\n") == cents


def test_a_dated_subtotal_is_no_payment():
    (row,) = rows(ledger=TYPED + "2026-05-31,,,Total for OG-1001,,1000.00\n")
    assert (row.paid_cents, list(row.flags)) == (100000, [])


@pytest.mark.parametrize(
    ("headings", "cells", "cents"),
    [
        ("Outcome", "Bounced", 0),
        ("Voided,Returned Date", "No,2026-05-25", 0),
        ("Voided,Returned Date,Deleted", "N/A,00.00.0000,No", 100000),
        ("Cleared Amount", "0.00", 0),
        ("Cleared Amount", "1000.00", 100000),
        ("State", "TX", 100000),
        ("State", "Draft", 0),
    ],
)
def test_columns_that_say_whether_it_went_through(headings, cells, cents):
    ledger = f"Date,Message,Name,Amount,{headings}\n2026-05-20,{RENTAL},1000.00,{cells}\n"
    assert paid(ledger) == cents
