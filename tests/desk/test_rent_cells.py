"""What a rent is for, and how it is rounded or raised, as a register's short cells put it."""

import pytest

from tests.desk.support import EVENTS, items, ledger, only
from tests.desk.test_terms import TONER, register
from tests.desk.test_terms_in_words import lease


@pytest.mark.parametrize(
    ("per", "dues"),
    [("pcm", 12), ("p.m.", 12), ("per qtr", 4), ("p.q.", 4), ("p.a.", 1), ("premium", 0)],
)
def test_a_period_under_per_is_no_unit(per, dues):
    found = items(lease(Rent="900", Per=per), TONER)
    assert [(one.row.amount_due_cents, one.questions) for one in found] == [(90000, ())] * dues


@pytest.mark.parametrize(
    ("cells", "cents"),
    [
        ({"Rent": "$0.50 per lin. ft.", "Quantity": "2,000 ft"}, 100000),
        ({"Rent": "9", "Per": "annum per acre", "Acres": "10"}, 9000),
        ({"Rent": "900", "Lessor Int.": "100%"}, 90000),
        ({"Rent": "900", "Term": "As long as the line is in use"}, 90000),
        ({"Rent": "900", "Escalator": "Fixed for term"}, 90000),
        ({"Rent": "900", "Escalator": "By agreement"}, 90000),
        ({"Rent": "900", "Escalator": "$950 minimum per year"}, 95000),
        ({"Rent": "1000", "Escalator": "10% each anniversary"}, 146410),
        ({"Rent": "1000", "Escalator": "10% a year after first rental"}, 146410),
        ({"Rent": "900", "Notes": "Rent steps to $990 effective 1 March 2026"}, 99000),
    ],
)
def test_a_plain_cell_raises_no_question(cells, cents):
    item = only(lease(**cells), TONER)
    assert (item.row.amount_due_cents, item.questions) == (cents, ())


@pytest.mark.parametrize(
    "rent", ["$5 each", "$5 apiece", "$5 a stall", "$5 per stall per year", "$5 per lnl. ft."]
)
def test_a_price_for_an_unknown_unit_is_not_taken_for_the_whole_rent(rent):
    assert only(lease(Rent=rent, Quantity="20"), TONER).questions


@pytest.mark.parametrize(
    ("note", "cents"),
    [
        ("Round the acreage up to next whole acre", 101000),
        ("Area rounded to the next full acre", 101000),
        ("Sprayed Round up on 5 acres", 100200),
        ("Year round access to the acreage", 100200),
    ],
)
def test_rounding_in_a_note(note, cents):
    paid = ledger(f"2026-06-10,{cents // 100}.00,L-101 rent,Ada Brooks")
    item = only(register(Acres="100.2", Notes=note), paid)
    assert (item.row.amount_due_cents, item.questions) == (cents, ())


@pytest.mark.parametrize(
    "note", ["Acres rounded to nearest acre", "Round acreage down", "Pay on whole acres"]
)
def test_other_rounding_is_a_question(note):
    assert only(register(Acres="100.2", Notes=note), TONER).questions


def test_land_outside_the_project_may_be_why_the_lease_is_released():
    said = "Released in full as it lies outside the final layout"
    item = only(register(), TONER, EVENTS + f"L-101,Release,2026-02-01,,{said}\n")
    assert (item.row.amount_due_cents, item.questions) == (0, ())


def test_a_sponsorship_is_not_rent():
    item = only(register(), ledger("2026-06-10,300.00,Fete sponsorship,Ada Brooks"))
    assert (item.row.paid_cents, item.questions) == (0, ())


@pytest.mark.parametrize(
    ("said", "cents"),
    [
        ("Released 20 acres outside the mapped deposit; 80 acres remain", 80000),
        ("Released 20 acres outside this lease; 80 acres remain", 100000),
    ],
)
def test_a_part_released_outside_something(said, cents):
    item = only(register(), TONER, EVENTS + f"L-101,Partial release,2026-02-01,,{said}\n")
    assert (item.row.amount_due_cents, bool(item.questions)) == (cents, cents == 100000)


@pytest.mark.parametrize(
    ("cells", "cents"),
    [
        ({"Yearly_Rent": "1000", "Acres": "100", "Frequency": "Quarterly"}, [25000] * 4),
        ({"Annual_Rent": "40", "Acres": "3.35", "Notes": "Round acres up"}, [4000]),
    ],
)
def test_a_rate_in_words_agrees_with_the_total_beside_it(cells, cents):
    found = items(lease(Rate="$10/ac", **cells), TONER)
    assert [(one.row.amount_due_cents, one.questions) for one in found] == [(n, ()) for n in cents]


def test_the_basis_says_which_column_holds_the_quantity():
    item = only(lease(Acres="", Rods="80", Rate="12.50", Rate_Basis="per rod per year"), TONER)
    assert (item.row.amount_due_cents, item.questions) == (100000, ())


def test_a_months_new_sum_may_follow_a_years_rate():
    table = lease(**{"Rentable SF": "1200", "Annual Rent PSF": "30", "Frequency": "Monthly"})
    events = EVENTS + 'L-101,Amendment,2026-07-01,,"Rent increases to $3,300 per month"\n'
    found = items(table, TONER, events)
    assert [one.row.amount_due_cents for one in found] == [300000] * 6 + [330000] * 6
    assert not any(one.questions for one in found)


@pytest.mark.parametrize(
    "said",
    ["Land outside the pooled unit released in full", "Released all acreage outside the unit"],
)
def test_a_release_of_the_land_outside_something_does_not_end_the_lease(said):
    item = only(register(), TONER, EVENTS + f"L-101,Release,2026-02-01,,{said}\n")
    assert item.row.amount_due_cents == 100000 and item.questions


@pytest.mark.parametrize(
    ("memo", "amount", "is_asked"),
    [
        ("L-101 rent and snow fee", "1050.00", True),
        ("L-101 bond & rent", "900.00", True),
        ("L-101 rent and snow fee", "1000.00", False),
        ("L-101 rent and licence fee", "900.00", False),
    ],
)
def test_one_sum_for_rent_and_another_charge(memo, amount, is_asked):
    item = only(register(), ledger(f"2026-06-10,{amount},{memo},Ada Brooks"))
    assert any("rent and something else" in one.text for one in item.questions) == is_asked
