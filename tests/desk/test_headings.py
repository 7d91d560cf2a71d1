"""Headings as land departments word them, and columns that only their cells give away."""

from pathlib import Path

import pytest

from tests.desk.support import (
    EVENTS,
    EXPECTED,
    HEADINGS,
    LEDGER,
    REGISTER,
    as_text,
    clean,
    graded,
    only_file,
    portfolio,
    refusal,
    rows,
)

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
    text = as_text([headings.split("|"), *(row.values() for row in clean(table))])
    found = rows(**portfolio(**{table: text}))
    assert graded(found) == EXPECTED
    assert not any(row.flags for row in found)


def test_lookalike_columns_are_passed_over():
    file = only_file(
        "ID,Lease File No,Owner ID,Owner of Record,Date,Original Effective Date,Next Due,"
        "Royalty Rate,Annual Rental Rate,Rental Amount,Bonus per Acre,Gross Ac,Net Acres Leased\n"
        "7,OG-1001,88,Alder,2026-12-18,2023-06-01,2027-06-01,0.2,10.00,1000.00,250.00,640,100\n"
    )
    assert (file.agreement_id, file.counterparty) == ("OG-1001", "Alder")
    assert (str(file.effective), file.term_ends) == ("2023-06-01", None)
    assert (file.rate, file.quantity) == ("$ 10.00", "100.00")


def test_the_day_of_signing_is_the_start_only_if_no_other_date_could_be():
    register = REGISTER.replace("effective date", "Date Signed")
    assert str(only_file(register).effective) == "2023-06-01"
    register = register.replace("notes", "Runs").replace("covers Tract 6", "2023-05-15")
    assert "could be 'Date Signed' or 'Runs'" in refusal(register)


def test_a_second_column_of_notes_is_kept():
    register = REGISTER.replace("notes", "notes,Title").replace("Tract 6", "Tract 6,formerly Ash")
    assert only_file(register).note == "covers Tract 6; formerly Ash"


def test_an_end_date_under_an_unknown_heading_is_not_taken_for_none():
    events = (
        EVENTS.replace("in force to", "Back On") + "OG-1001,suspension,2026-01-15,2026-02-20,a\n"
    )
    assert "no 'in force to' column, unless 'Back On' is one" in refusal(events=events)
    Path("mapping.toml").write_text('[events.columns]\n"in force to" = ""')
    assert only_file(events=events, mapping=Path("mapping.toml")).events
    register = REGISTER.replace("notes", "Horizon").replace("covers Tract 6", "2025-05-31")
    assert "no 'term ends' column, unless 'Horizon' is one" in refusal(register)


@pytest.mark.parametrize("kind", ["RateAmendment", "Amendment (rate)", "Change of rental"])
def test_spellings_of_an_events_kind(kind):
    events = EVENTS + f"OG-1001,{kind},2026-01-15,,raised to $ 12.00 per acre\n"
    assert rows(events=events)[0].amount_due_cents == 120000


def test_three_decimal_places_are_padding_only_if_every_amount_has_them():
    padded = LEDGER.replace("1000.00", "960.000") + "2026-05-21,2684.380,fuel,Depot,1,cleared\n"
    assert rows(ledger=padded)[0].paid_cents == 96000
    assert "more than two decimal places" in refusal(ledger=padded.replace(".380", ".38"))


@pytest.mark.parametrize(
    ("heading", "figure", "paid", "flagged"),
    [
        ("Annual Rental", "1000.00", "1000.00", True),
        ("Annual Rental", "1000.00", "5.00", True),
        ("Annual Rental", "10.00", "1000.00", False),
        ("Annual Rental", "10.00 per acre", "5.00", False),
        ("Rate", "10.00", "5.00", False),
        ("Total Rental", "1000.00", "5.00", False),
    ],
)
def test_a_rate_that_may_be_the_whole_sum_is_flagged(heading, figure, paid, flagged):
    register = REGISTER.replace("payment rate", heading).replace("10.00", figure)
    (row,) = rows(register, HEADINGS + f"2026-05-20,{paid},OG-1001,Alder Creek LLC,1,cleared\n")
    assert ("unsure-reading" in [raised.flag for raised in row.flags]) == flagged
