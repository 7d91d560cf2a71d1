"""A home-made register keeps much of what matters in its notes."""

import pytest

from tests.desk.support import EVENTS, answer, items, ledger, only, reviewed
from tests.desk.test_real_layouts import sums
from tests.desk.test_terms import TONER, register

PAID = "Date,Amount,Payee,Memo\n2026-06-10,{},Ada Brooks,L-101 rent\n"
FLAT = {"Rate_per_acre": None, "Acres": None, "Rent": "1000"}


def owed(found):
    return [(one.payee, one.row.amount_due_cents) for one in found if not one.questions]


@pytest.mark.parametrize(
    ("note", "cents"),
    [
        ("Review done, $1,300 effective Jan 26 2023", 130000),
        ("County raised it to $1,300 beginning March 1, 2026.", 130000),
        ("Went to $1,300 starting with the 2025 payment when we added the shed.", 130000),
        ("We gave up the pond in 2024 and the rent came down to $900.", 90000),
        ("Fence down, lease cancelled effective 2026-03-31 (no water)", 0),
        ("Handed back - lease surrendered 30 April 2026 after the flood.", 0),
        ("$1,000 to begin with, $1,300 from Feb 2025, $1,500 from Feb 2028.", 130000),
        (
            "Rental 1,000 on 1st and 2nd anniv, 1,200 on 3rd and 4th, 1,500 on the 5th and after",
            150000,
        ),
        (
            "$1,000 on the 1st through 4th anniversaries, $1,500 on the 5th and every one after.",
            150000,
        ),
        ("Rent $1,000 yrs 1 to 4, then $1,500 from year 5", 150000),
        (
            "Rent rises by $50 every two years; first paid June 2022, first rise was June 2024",
            110000,
        ),
        ("Surrendered 2026-03-31, deed in the safe", 0),
        ("Bank gave way. Ended by agreement 28 Feb 2026, nothing more to pay", 0),
        ("1000 was the June 2024 pmt, 10% bump every yr after that.", 121000),
        ("Plus 10% a yr compounding, first cheque June 2024 was the 1000.", 121000),
        ("CANCELLED eff 2025-12-31, they put it back in beans", 0),
        ("not less than $1,200 a yr", 120000),
        ("10% bump every year. $1,000 was the June 2024 payment.", 121000),
        ("$1,000 first paid June 2022, up 10% each year compound.", 146410),
        ("$1,000 the first time (June 2022) then add $25 each year.", 110000),
    ],
)
def test_a_note_may_tell_of_a_change(note, cents):
    assert owed(items(register(**FLAT, Notes=note), TONER)) == [("Ada Brooks", cents)]


@pytest.mark.parametrize(
    "note",
    [
        "Draft sent; lease terminated 2026-03-31, awaiting signature.",
        "Neighbour went to $1,300 starting 2025.",
        "Lease terminated 2025-03-31, reinstated 2025-06-01.",
        "Released 20 acres in 2025.",
    ],
)
def test_a_change_that_is_not_plainly_this_agreements_stays_a_question(note):
    item = only(register(Notes=note), TONER)
    assert item.questions and item.row.amount_due_cents == 100000


def test_a_month_with_no_day_is_asked_only_of_a_due_in_that_month():
    note = "Gave back the 20 acres by the road in {} 2026, so 80 acres now."
    assert owed(items(register(Notes=note.format("March")), TONER)) == [("Ada Brooks", 80000)]
    item = only(register(Notes=note.format("June")), TONER, overwrite=True)
    answer(item.questions[0], "date", "2026-06-20")
    assert [one.row.amount_due_cents for one in reviewed().items] == [100000]


@pytest.mark.parametrize(
    "note",
    [
        "Handed back 20 acres on 31 March 2026 for their new ramp, rent now on 80.",
        "Pulled the old vines and gave those 20 ac back eff. 2026-01-31 so we're paying on 80",
    ],
)
def test_land_that_was_handed_back_is_never_passed_over(note):
    assert owed(items(register(Notes=note), TONER)) == [("Ada Brooks", 80000)]


def test_a_note_counts_in_the_registers_own_unit():
    cells = {"Rate_per_acre": None, "Acres": None, "Taps": "1000", "Rate_per_tap": "1.25"}
    found = items(register(**cells, Notes="Released 200 taps Dec 2025, 800 left."), TONER)
    assert owed(found) == [("Ada Brooks", 100000)]


@pytest.mark.parametrize(
    "note",
    [
        "Two checks, three quarters to Ada Brooks and one quarter to Bo Diaz.",
        "Ada gets 75% and her brother Bo Diaz gets 25%, separate checks",
        "she owns 3/4, cousin Bo Diaz has the other 1/4 and wants his own cheque",
        "Partners: Ada Brooks 75%, Bo Diaz 25%. Each gets a check.",
        "Owned with a friend. $750 to Ada Brooks and $250 to Bo Diaz.",
    ],
)
def test_a_note_may_divide_the_rent(note):
    found = items(register(**FLAT, Notes=note), TONER)
    assert owed(found) == [("Ada Brooks", 75000), ("Bo Diaz", 25000)]


@pytest.mark.parametrize(
    "note",
    [
        "Fence costs go half to Ada Brooks and half to Bo Diaz.",
        "Next door pays half to Cy Dunn and half to Bo Diaz.",
    ],
)
def test_other_halves_divide_nothing(note):
    assert [one.payee for one in items(register(**FLAT, Notes=note), TONER)] == ["Ada Brooks"]


@pytest.mark.parametrize(
    ("cells", "cents"),
    [
        ({"Notes": "Half of the annual is due March 1, other half September 1"}, 50000),
        ({"Notes": "1000 is for the whole year, half on March 1 and half on Sept 1"}, 50000),
        ({"Notes": "rent is per year, paid in two halves", "Due": "Mar 1 & Sept 1"}, 50000),
        ({"Notes": "Half at each term.", "Due": "Mar 1 & Sept 1"}, 50000),
        ({"Notes": "1000 each time, March 1 and Sept 1"}, 100000),
        ({"Notes": "due 1st of Mar and Sept. Ask for Ron at the gate"}, 100000),
        ({"Notes": "$1,000 each time, due March 1 and September 1"}, 100000),
    ],
)
def test_a_note_may_give_the_days_and_what_the_sum_is_for(cells, cents):
    found = items(register(**FLAT, **cells), TONER)
    assert sums(found) == [("2026-03-01", cents), ("2026-09-01", cents)]
    assert not any(one.questions for one in found)


@pytest.mark.parametrize(
    "note",
    [
        "County bills it for January 31 every year",
        "Due April 1, and a little more by October 1",
    ],
)
def test_a_day_that_may_be_a_due_date_is_never_passed_over(note):
    assert all(one.questions for one in items(register(Notes=note), TONER))


@pytest.mark.parametrize(
    "words",
    [
        "Ada d. Feb 2026. Lawyer wrote us March 9 2026 - goes to the 2 boys, "
        "Bo Diaz and Cy Diaz, 50/50",
        "Ada died Aug 2025, we were told 2025-09-15. Two kids now: Bo Diaz 1/2, Cy Diaz 1/2",
        "Colonel died 3 Nov 2025. Told 12 Jan 2026: rent now goes in equal shares to "
        "Bo Diaz and Cy Diaz.",
    ],
)
def test_a_note_may_name_the_heirs(words):
    assert owed(items(register(Notes=words), TONER)) == [("Bo Diaz", 50000), ("Cy Diaz", 50000)]


@pytest.mark.parametrize(
    ("words", "cents", "is_asked"),
    [
        ("in exchange for 1280 ac pooling authority", 150000, False),
        ("after he bought 640 acres more", 150000, True),
        ("and the area is now 80 acres", 120000, False),
    ],
)
def test_acres_beside_a_new_rate_are_the_quantity_only_if_the_words_say_so(words, cents, is_asked):
    event = f"L-101,Amendment,2026-02-01,,Rental increased to $15.00/ac {words}\n"
    item = only(register(), TONER, EVENTS + event)
    assert (item.row.amount_due_cents, bool(item.questions)) == (cents, is_asked)


def test_an_accounts_code_is_no_leases_number():
    paid = (
        "Date,Amount,Payee,Memo,Account\n2026-06-10,1000.00,Ada Brooks,ground lease,6210 Rentals\n"
    )
    assert owed(items(register(), paid)) == [("Ada Brooks", 100000)]


def test_what_we_pay_beside_the_rent_is_no_payee():
    assert not only(register(Notes="2 bins + dryer, we pay electric"), TONER).questions


@pytest.mark.parametrize(
    "note",
    [
        "first check in 2022 was 1000, we promised $20 more every year",
        "hangar. 10 til May 2026, 12 starting June",
        "shed. 1,000 now, going to 1,125 with the 2026 payment",
        "County took 2.4 A for the bridge - pay on 76 from 2026",
    ],
)
def test_a_rise_in_few_words_is_asked_even_if_the_old_sum_was_paid(note):
    assert only(register(Notes=note), PAID.format("1000.00")).questions


@pytest.mark.parametrize(("paid", "is_asked"), [("900.00", True), ("1000.00", False)])
def test_a_figure_that_was_not_understood_is_asked_only_of_a_shortfall(paid, is_asked):
    item = only(register(Notes="River ate about 10 off the east side"), PAID.format(paid))
    assert bool(item.questions) == is_asked


@pytest.mark.parametrize(
    "note",
    ["goes 2/3 and 1/3 between the cousins", "since 2025 pay Ada Brooks 60% and Bo Diaz 40%"],
)
def test_shares_that_could_not_be_applied_are_a_question(note):
    item = only(register(Notes=note), PAID.format("1000.00"))
    assert "may divide the rent" in item.questions[0].text


@pytest.mark.parametrize("words", ["whole interest vests in Bo Diaz", "land assented to Bo Diaz"])
def test_a_lawyers_words_for_an_heir(words):
    event = f"L-101,Death,2026-02-01,,Ada died. Order received; {words}.\n"
    assert owed(items(register(), TONER, EVENTS + event)) == [("Bo Diaz", 100000)]


def test_two_owners_may_split_it_evenly():
    note = "split 50/50 between Ada and her brother Bo Diaz, separate checks"
    found = items(register(**FLAT, Notes=note), TONER)
    assert owed(found) == [("Ada Brooks", 50000), ("Bo Diaz", 50000)]


def test_whoever_gave_notice_of_a_sale_is_not_the_seller():
    event = "L-101,Sale,2026-02-01,,Farm sold to Lawers Ltd; letter from Finch Lane\n"
    assert owed(items(register(), TONER, EVENTS + event)) == [("Lawers Ltd", 100000)]


def test_heirs_in_the_register_may_be_named_in_the_note():
    note = "2 checks - Tom Brooks 3/4, Sue Brooks Cole 1/4"
    found = items(register(Lessor="Brooks heirs", Notes=note), TONER)
    assert sorted(owed(found)) == [("Sue Brooks Cole", 25000), ("Tom Brooks", 75000)]


@pytest.mark.parametrize("recorded", ["DB 102/455", "1102/455"])
def test_a_deeds_book_and_page_are_no_share(recorded):
    event = f"L-101,Sale,2026-02-01,,Conveyed to Lawers Ltd {recorded}\n"
    assert owed(items(register(), TONER, EVENTS + event)) == [("Lawers Ltd", 100000)]


@pytest.mark.parametrize("opening", ["Separated", "Ada"])
def test_a_note_that_divides_one_listed_owners_rent_is_a_question(opening):
    note = f"{opening} - since 2025 pay Ada Brooks 70% and Tom Reyes 30%"
    paid = ledger("2026-06-10,1000.00,L-101 rent,Ada Brooks")
    assert "may divide the rent" in only(register(Notes=note), paid).questions[0].text
