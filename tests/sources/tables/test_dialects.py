"""One portfolio as many systems export it. Every dialect must give the same rows, unmapped."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from rentaldue.matching.reversals import clearing_of, pair_reversals
from rentaldue.sources.tables import Hints, mapping_text, read_ledger, read_mapping
from rentaldue.standard.payment import Clearing
from tests.sources.tables.support import (
    HEADINGS,
    PORTFOLIO,
    as_text,
    clean,
    events,
    ledger,
    refusal,
    register,
    saved,
)
from tests.support import DATA

LINES = clean("ledger")
CLEAN = PORTFOLIO / "clean"
HINTS = Hints.of(register(CLEAN / "register.csv").rows)


def payments(table, **dialect):
    """Each payment that stands: its day, its sum, and the leases and payee that it names."""
    read = ledger(table, HINTS, **dialect)
    assert not any(one.unusable for one in read.set_aside)
    assert (read.doubtful, read.warnings) == ((), ())
    undone = pair_reversals(read.rows).undone
    return sorted(
        (
            one.date,
            one.cents,
            re.findall(r"OG-\d+", one.reference),
            (one.payee or one.reference)[:9].upper(),
        )
        for one in read.rows
        if one.cents > 0 and one.id not in undone and clearing_of(one) is not Clearing.RETURNED
    )


def agreements(table):
    return [
        (
            one.agreement_id,
            one.lessor,
            one.effective,
            one.ends,
            one.rate,
            one.quantity,
            one.total,
            one.unread,
            one.spare,
            sorted(words.field for words in one.words),
        )
        for one in register(table).rows
    ]


def happenings(table):
    return [(one.id, one.effective, one.until, one.spare) for one in events(table).rows]


READERS = {"register": agreements, "events": happenings, "ledger": payments}
EXPECTED = {name: read(CLEAN / f"{name}.csv") for name, read in READERS.items()}


def test_the_clean_files_are_read_whole():
    read = ledger(CLEAN / "ledger.csv")
    assert [one.cents for one in read.rows] == [Decimal(row[1]) * 100 for row in LINES]
    assert (len(EXPECTED["register"]), len(EXPECTED["events"])) == (14, len(clean("events")))


@pytest.mark.parametrize("dialect", ["european", "quickbooks-style", "workbook"])
def test_each_dialect_gives_the_clean_rows(dialect):
    assert {one.stem: READERS[one.stem](one) for one in (PORTFOLIO / dialect).iterdir()} == EXPECTED


def lines():
    for day, amount, *rest in LINES:
        yield date.fromisoformat(day), Decimal(amount), *rest


def with_reversals():
    """For a system without statuses, where a failed payment is undone by a row of its own."""
    for day, amount, memo, payee, number, status in lines():
        yield day, amount, memo, payee, number
        if status in ("returned", "void"):
            yield day, -amount, f"Cheque {number} returned", payee, number


def netsuite():
    yield ["Internal ID", "Date", "Document Number", "Vendor", "Amount", "Memo", "Voided"]
    for at, (day, amount, memo, payee, number, status) in enumerate(lines()):
        voided = "T" if status in ("returned", "void") else "F"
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
        word = {"cleared": "Cleared", "pending": "Negotiable"}.get(status, "Voided")
        yield [written, written * (status == "cleared"), amount, payee.upper(), memo, word]


def ticked():
    yield ["Paid on", "Cheque #", "Payee", "Details", "Lease #", "Amt ($)", "Clr"]
    for day, amount, memo, payee, number, status in lines():
        lease = next((word for word in memo.replace(",", "").split() if "OG-" in word), "")
        money = f"$({amount:,})" if amount > 0 else f"${-amount:,}"
        tick = {"cleared": "√", "pending": ""}.get(status, "V")
        yield [f"{day:%B %d, %Y}", number, payee, memo.replace(lease, ""), lease, money, tick]


def bank():
    yield ["BookingDate", "Beneficiary", "Narrative", "Amount", "Dr/Cr"]
    for day, amount, memo, payee, _ in with_reversals():
        yield [f"{day:%Y%m%d}", payee[:18], memo.upper(), abs(amount), "DR" if amount > 0 else "CR"]
    for month in range(100):
        yield ["20260315", "Pipeline Buyer", f"Gas sales {month}", "900.00", "CR"]


SYSTEMS = {
    "netsuite": as_text(netsuite()),
    "sap": as_text(sap(), "\t"),
    "xero": as_text(xero("{1}", "{0}")),
    "xero, memo in the description": as_text(xero("{1} - {0}", "{2}")),
    "sage": as_text(sage()),
    "oracle": as_text(oracle(), "|"),
    "ticks, and a lease column": as_text(ticked()),
    "a bank statement, mostly income": as_text(bank(), ";"),
}


def paged():
    for page, start in enumerate(range(0, len(LINES), 10), 1):
        yield ["Run date: 12/18/2026", f"Page {page} of 5", "Check register", "User: LAND01"]
        yield HEADINGS.strip().split(",")
        yield from LINES[start : start + 10]


def two_rows():
    yield ["Date", "Amount", "", "Memo", "Payee", "Check", ""]
    yield ["", "Paid out", "Paid in", "", "", "No.", "Status"]
    for day, amount, *rest in LINES:
        yield [day, *(["", amount[1:]] if "-" in amount else [amount, ""]), *rest]


def grouped():
    yield ["Transaction List by Vendor"]
    yield ["", "Date", "Amount", "Memo", "Num", "Status"]
    for day, amount, memo, payee, number, status in LINES:
        yield from ([payee], ["", day, amount, memo, number, status])
        yield [f"Total for {payee}", "", amount]


def vendor_blocks():
    for day, amount, memo, payee, number, status in LINES:
        yield from (
            ["Vendor", "700100"],
            ["Company Code", "1000"],
            ["Name", payee],
            ["City", "Ely"],
        )
        yield ["Doc. Date", "Amount in local cur.", "Text", "DocumentNo", "Status"]
        yield from ([day, amount, memo, number, status], ["*", amount])


def coded(headings, code):
    yield f"Date,Amount,Memo,{headings},Num,Status".split(",")
    for at, (day, amount, memo, payee, number, status) in enumerate(LINES, 1000):
        yield [day, amount, memo, *code.format(at, payee).split("|"), number, status]


def ties_in_columns():
    yield ["Date", "Amount", "Memo", "Payee", "Num", "Status", "Property", "Tract"]
    for day, amount, memo, *rest in LINES:
        ties = ("".join(re.findall(tie, memo)) for tie in (r"OG-\d+", r"Tract (\d+)"))
        yield [day, amount, re.sub(r" (OG-|Tract )\d+", "", memo), *rest, *ties]


LAYOUTS = {
    "pages": paged(),
    "headings on two rows": two_rows(),
    "grouped by vendor": grouped(),
    "a block above each vendor": vendor_blocks(),
    "a code before each name": coded("Vendor", "V-{}--{}"),
    "codes under Payee": coded("Payee,Name", "{}|{}"),
    "ids and tracts in columns": ties_in_columns(),
}


LEDGERS = SYSTEMS | {name: as_text(rows) for name, rows in LAYOUTS.items()}


@pytest.mark.parametrize("name", LEDGERS)
def test_other_ledgers_give_the_clean_rows_and_so_do_their_saved_mappings(name):
    assert payments(LEDGERS[name]) == EXPECTED["ledger"]
    first = ledger(LEDGERS[name], HINTS)
    mapping = read_mapping(saved(mapping_text({"ledger": first.dialect}), "mapping.toml"))
    assert read_ledger(Path("ledger.csv"), mapping["ledger"], Hints()).rows == first.rows


def test_a_heading_that_lost_to_its_rival_is_no_other_column_under_the_saved_mapping():
    table = "Lease No,Lessor,Rent From,Area From,Acres,Annual Rent\n"
    table += "L-1,Ada Brooks,2021-06-15,2021-07-15,see plat,1000\n"
    first = register(table)
    again = register(table, columns=first.dialect.columns)
    assert again.dialect.columns == first.dialect.columns
    assert again.rows[0].words == ()


def test_a_column_that_was_left_in_doubt_stays_so_under_the_saved_mapping():
    table = "Lease No,Date,Alpha,Beta\n"
    table += "L-1,2026-02-01,release of the lease,whole of the lease released\n"
    first = events(table)
    assert events(table, columns=first.dialect.columns).rows == first.rows


def test_a_column_that_lost_its_heading_takes_its_next_best_with_or_without_the_mapping():
    table = "Lease No,Date,Instrument,Reference\nL-1,2026-02-01,Release,OR 12/7\n"
    first = events(table)
    assert first.rows[0].instrument == "OR 12/7"
    assert events(table, columns=first.dialect.columns).rows == first.rows


def test_a_later_page_that_lacks_one_of_two_memos_has_not_moved_its_columns():
    table = "Date,Amount,Payee,Memo,Details\n2026-05-20,10.00,Ada Brooks,rent,north\n"
    table += "Date,Amount,Payee,Memo,Other\n2026-05-21,20.00,Bo Diaz,rent,south\n"
    assert [row.cents for row in ledger(table).rows] == [1000, 2000]


HEADED = {
    "register": [
        "agmt_no|lessor_nm|eff_dt|exp_dt|basis_cd|rntl_rt|net_ac|grace_txt|cond|rmks|non_bus_days",
        "LEASEID|BA NAME|EFFDATE|EXPDATE|CALC METHOD|OBLIG RATE|UnitCount|Grace|Provisos|Memo|Shut",
        "Tenement No|Paid To|Granted|Good Through|How Figured|Fee Rate|Ha|Cure|Strings|Misc|Off",
    ],
    "events": [
        "Contract|Nature of Change|As Of|Till|Short Text|Recorded As",
        "Lease Key|What|Amendment Commencement Date|Amendment Termination Date|Story|Deed",
    ],
    "ledger": [
        "DISB_DT|CHKAMT|STUB TEXT|VNDR_NM|CHK NBR|CHK STAT",
        "Issued|Payment Value|Being|Remit To|Warrant No|Disposition",
        "Date|Amount|Line Description|Co./Last Name|Payment Reference|Status",
    ],
}


@pytest.mark.parametrize(
    ("table", "headings"), [(table, one) for table in HEADED for one in HEADED[table]]
)
def test_other_headings_give_the_clean_rows(table, headings):
    assert READERS[table](as_text([headings.split("|"), *clean(table)])) == EXPECTED[table]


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
    assert (
        payments(resave((CLEAN / "ledger.csv").read_text(encoding="utf-8"))) == EXPECTED["ledger"]
    )


def test_a_mapping_of_format_1_names_headings_and_conventions():
    text = "Wann;Wieviel;Wofür;Wem\n03.06.2026;1.000;rental 2026 OG-1001;Alder Creek LLC\n"
    dialect = read_mapping(DATA / "formats/desk/mapping.toml")["ledger"]
    (paid,) = read_ledger(saved(text, "ledger.csv"), dialect, Hints()).rows
    assert (paid.date, paid.cents, paid.payee) == (date(2026, 6, 3), 100000, "Alder Creek LLC")


@pytest.mark.parametrize(
    ("mapping", "said"),
    [
        ("[ledger", "is not valid TOML"),
        ("format = 2", "Upgrade rentaldue"),
        ("[payments]", "has no place for 'payments'"),
        ("[ledger]\ndate_order = 'ymd'", "date_order cannot be 'ymd'"),
        ("[ledger.types]\nZX = 'gift'", "has an entry that is not understood"),
    ],
)
def test_a_faulty_mapping_is_refused(mapping, said):
    assert said in refusal(read_mapping, saved(mapping, "mapping.toml"))


def test_a_mapping_that_names_a_missing_heading_is_refused():
    said = refusal(ledger, CLEAN / "ledger.csv", columns={"payee": ("Who",)})
    assert "gives 'Who' as the payee, and there is no such heading" in said
