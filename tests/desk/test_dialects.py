"""One portfolio as many systems export it. Every dialect must give the same rows, unmapped."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from tests.desk.support import (
    EXPECTED,
    PORTFOLIO,
    as_text,
    clean,
    graded,
    imported,
    portfolio,
    reviewed,
    rows,
)

DIALECTS = ["clean", "european", "quickbooks-style", "workbook"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_gives_the_expected_rows_and_no_flag(dialect):
    found = rows(**portfolio(dialect))
    assert graded(found) == EXPECTED
    assert [row.flags for row in found if row.flags] == []


def test_the_dialects_give_the_same_ids_and_facts():
    facts = set()
    for dialect in DIALECTS:
        imported(**portfolio(dialect))
        facts.add(tuple(item.finding.facts for item in reviewed().items))
    assert len(facts) == 1


def test_the_rows_and_their_money_tie_out():
    tie_out = imported(**portfolio("quickbooks-style")).tie_out
    assert {name: (one.rows, one.cents["$"]) for name, one in tie_out.tallies().items()} == {
        "read": (56, 15531687),
        "offered": (27, 8936668),
        "unmatched": (18, 15531687 - 8936668),
        "set aside": (11, 0),  # labels, subtotals and the total
    }
    assert "Its own total, 155,316.87, agrees with its rows." in tie_out.tables[-1].notes
    listing = Path("out/tie-out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert len(listing) == 1 + 18 + 11 + 1  # and the register's total row


def lines():
    for row in clean("ledger"):
        yield (
            date.fromisoformat(row["date"]),
            Decimal(row["amount"]),
            *(row[name] for name in ("reference", "payee", "instrument", "status")),
        )


def with_reversals():
    """For a system without statuses, where a failed payment is undone by a row of its own."""
    for day, amount, memo, payee, number, status in lines():
        yield day, amount, memo, payee, number
        if status in ("returned", "void"):
            yield day, -amount, f"Cheque {number} returned", payee, number


def netsuite():
    yield ["Internal ID", "Date", "Document Number", "Vendor", "Amount", "Memo", "Voided"]
    for at, (day, amount, memo, payee, number, status) in enumerate(lines()):
        voided = "F" if status == "cleared" else "T"
        yield [at, f"{day.month}/{day.day}/{day.year}", number, payee, f"{amount:,}", memo, voided]


def sap():
    def money(amount):
        return f"{abs(amount):,}".translate(str.maketrans(",.", ".,")) + "-" * (amount < 0)

    yield ["Vendor Line Item Display"]
    yield ["", "Name 1", "DocumentNo", "Type", "Doc. Date", "Amount in local cur.", "LCurr", "Text"]
    for day, amount, memo, payee, number in with_reversals():
        yield ["", payee, "19001", "KR", f"{day:%d.%m.%Y}", money(-amount), "USD", memo]
        yield ["", payee, number, "KZ", f"{day:%d.%m.%Y}", money(amount), "USD", memo]
        yield ["*", payee, "", "", "", "0,00", "USD", ""]


def sides(amount):
    return ["", f"{amount:,}"] if amount > 0 else [f"{-amount:,}", ""]


def xero(describe, refer):
    yield ["Date", "Source", "Description", "Reference", "Debit", "Credit", "Running Balance"]
    yield ["090 - Business Bank Account"]
    yield ["Opening Balance", "", "", "", "500,000.00", "", "500,000.00"]
    for day, amount, *words in with_reversals():
        told = [text.format(*words) for text in (describe, refer)]
        yield [f"{day:%d %b %Y}", "Spend Money", *told, *sides(amount), "1.00"]
    yield ["Total 090 - Business Bank Account", "", "", "", "12.00", "13.00", ""]


def sage():
    yield ["No", "Type", "Date", "Name", "Ref", "Details", "Net", "Tax"]
    for at, (day, amount, memo, payee, number) in enumerate(with_reversals(), 100):
        kind = "PP" if amount > 0 else "PR"
        yield [at, kind, f"{day:%d/%m/%Y}", payee, number, memo, abs(amount), "0.00"]


def oracle():
    yield [
        "PAYMENT_DATE",
        "CLEARED_DATE",
        "PAYMENT_AMOUNT",
        "PAID_TO_NAME",
        "DESCRIPTION",
        "STATUS",
    ]
    for day, amount, memo, payee, _, status in lines():
        written = f"{day:%d-%b-%y}".upper()
        word = {"cleared": "Issued", "pending": "Negotiable"}.get(status, "Voided")
        yield [written, written * (status == "cleared"), amount, payee.upper(), memo, word]


def ticked():
    yield ["Paid on", "Cheque #", "Payee", "Details", "Lease #", "Amt ($)", "Clr"]
    for day, amount, memo, payee, number, status in lines():
        lease = next((word for word in memo.replace(",", "").split() if "OG-" in word), "")
        money = f"$({amount:,})" if amount > 0 else f"${-amount:,}"
        tick = "√" * (status == "cleared")
        yield [f"{day:%B %d, %Y}", number, payee, memo.replace(lease, ""), lease, money, tick]


def bank():
    yield ["BookingDate", "Beneficiary", "Narrative", "Amount", "Dr/Cr"]
    for day, amount, memo, payee, _ in with_reversals():
        yield [f"{day:%Y%m%d}", payee[:18], memo.upper(), abs(amount), "DR" if amount > 0 else "CR"]
    for month in range(100):
        yield ["20260315", "Pipeline Buyer", f"Gas sales {month}", "900.00", "CR"]


LEDGERS = {
    "netsuite": as_text(netsuite()),
    "sap": as_text(sap(), "\t"),
    "xero": as_text(xero("{1}", "{0}")),
    "xero, memo in the description": as_text(xero("{1} - {0}", "{2}")),
    "sage": as_text(sage()),
    "oracle": as_text(oracle(), "|"),
    "ticks, and a lease column": as_text(ticked()),
    "a bank statement, mostly income": as_text(bank(), ";"),
}


@pytest.mark.parametrize("name", LEDGERS)
def test_other_systems_ledgers(name):
    assert graded(rows(**portfolio(ledger=LEDGERS[name]))) == EXPECTED


@pytest.mark.parametrize(
    "headings",
    [
        "Agmt #,Landowner,Commencement,Primary Term End,Rate Type,$/Acre,NMA,Grace (days),"
        "Special Provisions,Comments,Holidays",
        "LEASE_ID,LESSOR_NAME,EFF_DT,EXP_DT,RENT_BASIS,RENT_AMT,NET_AC,GRACE,CLAUSE_TEXT,"
        "REMARKS,NON_WORKING_DAYS",
        "Contract,Vendor,Start,End,Basis,Unit Price (USD),Units,Days of grace,Conditions,"
        "Land Dept Notes,Closed days",
    ],
)
def test_other_headings_for_the_register(headings):
    _, _, below = (PORTFOLIO / "clean/register.csv").read_text(encoding="utf-8").partition("\n")
    assert graded(rows(**portfolio(register=f"{headings}\n{below}"))) == EXPECTED


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: f"sep=,\nPayments\n\n{text}\n,,,,,\n".encode("utf-8-sig"),
        lambda text: text.upper().encode(),
        lambda text: text.replace("\n", ",\n\n").encode(),
    ],
)
def test_ordinary_resavings(resave):
    text = (PORTFOLIO / "clean/ledger.csv").read_text(encoding="utf-8")
    Path("ledger.txt").write_bytes(resave(text))
    assert graded(rows(**portfolio(ledger=Path("ledger.txt")))) == EXPECTED
