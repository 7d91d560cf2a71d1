"""What one payment could pay: the dues that it names or is near, and what stands in its way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from rentaldue.matching import line_questions as ask
from rentaldue.matching.claims import Claim, Claims
from rentaldue.matching.links import Lead, Link, PayeeFit, payee_rule, text_of
from rentaldue.matching.outlays import VOID, Doubt, Weight
from rentaldue.matching.periods import names_due
from rentaldue.matching.sums import is_total
from rentaldue.reading.deductions import deduction_in
from rentaldue.reading.memos import (
    NO_YEAR,
    Memo,
    Numbered,
    Purpose,
    Stretch,
    Vague,
    is_rent_and_more,
    mentions_rent,
    purpose_of,
    read_memo,
)
from rentaldue.reading.spelling import without_numbers
from rentaldue.standard.agreement import Owner
from rentaldue.standard.holds import Holds
from rentaldue.standard.money import same_currency
from rentaldue.standard.payment import Payment
from rentaldue.standard.questions import Answers, Question
from rentaldue.standard.vocabulary import LineTest

REACH_DAYS = 90
"""How far from its due date a payment that names no period may be."""
MOST_YEARS_NAMED = 30

_MAY_BE_RENT = re.compile(r"\bfees?\b|royalt|maintenance|rental", re.IGNORECASE)
"""Words for other spending that some trades use for what keeps an agreement alive."""
_LEASED_GOODS = re.compile(r"\b(equip|vehicle|plant|machine)\w* leas", re.IGNORECASE)
"""Paid to an owner in the register, it may be that very agreement."""


@dataclass(slots=True)
class Prospects:
    """One owner's dues around a payment, in order."""

    claims: list[Claim]
    near: list[Claim]
    named: list[Claim] = field(default_factory=list)
    """Those whose period the memo names."""
    maybe: list[Claim] = field(default_factory=list)
    names_period: bool = False

    @property
    def pool(self) -> list[Claim]:
        """Those that the payment can count for."""
        if not self.names_period:
            return self.near
        return self.named or [claim for claim in self.maybe if claim in self.near]


@dataclass(slots=True)
class Placement:
    """What became of one payment."""

    shares: dict[str, int] = field(default_factory=dict)
    """Cents by the id of a row."""
    surplus: int = 0
    """How much of that was more than its dues lacked."""
    why_not: str = ""
    is_asked: bool = False


@dataclass(slots=True, eq=False)
class Bid:
    lead: Lead
    cents: int
    """What is left of the payment."""
    prospects: list[Prospects] = field(default_factory=list)
    is_dated: bool = False
    """Its memo names the period of one of them."""
    is_vague: bool = False
    """Its memo says that it is for some other period, as "arrears" does."""
    says_rent: bool = False
    doubts: list[Doubt] = field(default_factory=list)
    """Those that are open."""
    refusal: tuple[LineTest, str] | None = None
    placement: Placement = field(default_factory=Placement)

    @property
    def payment(self) -> Payment:
        return self.lead.outlay.payment

    @property
    def is_held(self) -> bool:
        return any(doubt.weight is Weight.HELD for doubt in self.doubts)

    @property
    def pools(self) -> list[list[Claim]]:
        """Each owner's dues that it can count for, less those that a person has kept it from."""
        pools = (one.named if self.is_dated else one.pool for one in self.prospects)
        allowed = ([c for c in pool if self.payment.id not in c.left_out] for pool in pools)
        return [pool for pool in allowed if pool]

    @property
    def near(self) -> list[Claim]:
        return [claim for one in self.prospects for claim in one.near]

    def days_late(self, claim: Claim) -> int:
        return (self.payment.date - claim.due.date).days

    def may_pay(self, claim: Claim) -> bool:
        return claim.is_open and self.payment.id not in claim.left_out

    def refuse(self, test: LineTest, why: str) -> None:
        self.refusal = self.refusal or (test, why)

    def doubt(self, question: Question, weight: Weight, answers: Answers, test: LineTest) -> None:
        choice = question.chosen(answers).choice
        if not choice:
            self.doubts.append(Doubt(question, weight))
        elif choice == VOID.id:
            self.refuse(test, "an answer to a question keeps it out")


def bid_for(lead: Lead, claims: Claims, answers: Answers) -> Bid:
    outlay, payment = lead.outlay, lead.outlay.payment
    bid = Bid(lead, payment.cents)
    if outlay.void:
        bid.refuse(LineTest.CLEARED, outlay.void)
    for doubt in outlay.doubts:
        bid.doubt(doubt.question, doubt.weight, answers, LineTest.CLEARED)
    links = _by_land(bid, _by_payee(bid, claims, answers), answers)
    memo = read_memo(text_of(payment), lead.named.words)
    bid.prospects = [_prospects(payment, memo, link, claims) for link in links]
    bid.is_vague = any(isinstance(period, Vague) for period in memo.periods)
    bid.is_dated = _is_dated(bid)
    _weigh_purpose(bid, answers)
    currencies = {claims.agreements[link.agreement_id].currency for link in links}
    for currency in sorted(filter(None, currencies)):
        if not same_currency(payment.currency, currency):
            bid.doubt(ask.about_currency(payment, currency), Weight.HELD, answers, LineTest.CLEARED)
    if lead.named.strangers and not lead.is_named:
        question = ask.about_strange_id(payment, lead.named.strangers[0])
        bid.doubt(question, Weight.HELD, answers, LineTest.OURS)
    return bid


def _is_dated(bid: Bid) -> bool:
    """A year names a yearly due. Unless the sum is that due's, more frequent ones may be meant."""
    named = [claim for one in bid.prospects for claim in one.named]
    if not named or len(bid.prospects) == 1 or any(claim.lacks(bid.cents) for claim in named):
        return bool(named)
    return is_total(bid.cents, named) or all(
        one.names_period or not one.near for one in bid.prospects
    )


def _by_payee(bid: Bid, claims: Claims, answers: Answers) -> Sequence[Link]:
    payment, links = bid.payment, bid.lead.links
    if any(link.identity >= PayeeFit.AGENT for link in links):
        return [link for link in links if link.identity >= PayeeFit.AGENT or bid.lead.is_named]
    if any(link.identity is PayeeFit.FORMER for link in links):
        bid.refuse(LineTest.PAYEE, f"its payee was no longer entitled to it on {payment.date}")
        return links
    if all(link.identity is PayeeFit.UNNAMED for link in links):
        bid.doubt(ask.about_no_payee(payment), Weight.CAUTION, answers, LineTest.PAYEE)
        return links
    if _is_vouched_for(payment, links, answers):
        return links
    owners = {link: _owner(link, claims).name for link in links}
    names = sorted(set(owners.values()))
    question = ask.about_payee(payment, names)
    is_alike = any(link.identity is PayeeFit.UNSURE for link in links)
    bid.doubt(question, Weight.CAUTION if is_alike else Weight.HELD, answers, LineTest.PAYEE)
    choice = question.chosen(answers).choice
    return [
        link for link in links if not choice.isdigit() or owners[link] == names[int(choice) - 1]
    ]


def _is_vouched_for(payment: Payment, links: Sequence[Link], answers: Answers) -> bool:
    ruled = answers.get(payee_rule(payment))
    return bool(ruled and any(link.agreement_id == ruled.value for link in links))


def _by_land(bid: Bid, links: Sequence[Link], answers: Answers) -> Sequence[Link]:
    possible = [link for link in links if link.land is not Holds.NO]
    if not possible:
        bid.refuse(LineTest.OURS, "its memo names land that the register says is another's")
        return links
    if all(link.land is Holds.UNSURE for link in possible):
        agreements = sorted({link.agreement_id for link in possible})
        bid.doubt(ask.about_memo(bid.payment, agreements), Weight.CAUTION, answers, LineTest.OURS)
    return possible


def _weigh_purpose(bid: Bid, answers: Answers) -> None:
    payment = bid.payment
    cells = dict.fromkeys(filter(None, (payment.reference, *payment.purpose)))
    purposes = {purpose_of(without_numbers(cell)) for cell in cells}
    said = deduction_in(without_numbers(payment.reference))
    if said and purpose_of(said.before) is Purpose.RENT:
        purposes = {Purpose.RENT, *map(purpose_of, payment.purpose)}
        if payment.cash_cents is None:
            question = ask.about_deduction(payment, said.is_tax)
            bid.doubt(question, Weight.UNLESS_EXACT, answers, LineTest.OURS)
    bid.says_rent = Purpose.RENT in purposes
    if Purpose.OTHER not in purposes:
        if any(is_rent_and_more(without_numbers(cell)) for cell in cells):
            bid.doubt(ask.about_mixture(payment), Weight.UNLESS_EXACT, answers, LineTest.OURS)
        return
    # "Ice plant rent" reads like the hire of plant, but may be a site's name.
    is_mixed = len(cells) > 2 or any(map(mentions_rent, (payment.reference, *payment.remarks)))
    may_be_rent = is_mixed or any(map(_MAY_BE_RENT.search, cells))
    is_leased = any(map(_LEASED_GOODS.search, cells))
    if bid.says_rent or is_leased or (may_be_rent and _is_the_very_sum(bid)):
        bid.doubt(ask.about_purpose(payment), Weight.HELD, answers, LineTest.OURS)
        bid.says_rent = True
    else:
        bid.refuse(LineTest.OURS, "it was for something other than rent")
        bid.doubts.clear()


def _is_the_very_sum(bid: Bid) -> bool:
    """Of one due, or of the nearest due of each agreement together."""
    nearest = [min(pool, key=lambda claim: abs(bid.days_late(claim))) for pool in bid.pools]
    is_one = any(claim.lacks(bid.cents) for pool in bid.pools for claim in pool)
    return is_one or (bool(nearest) and is_total(bid.cents, nearest))


def _owner(link: Link, claims: Claims) -> Owner:
    return claims.agreements[link.agreement_id].owners[link.owner]


def _prospects(payment: Payment, memo: Memo, link: Link, claims: Claims) -> Prospects:
    schedule, day = _owner(link, claims).schedule, payment.date
    years = {day.year - 1, day.year, day.year + 1, *_years_named(memo, schedule.effective)}
    around = claims.of_owner(link.agreement_id, link.owner, sorted(years))
    near = [
        claim
        for claim in around
        if abs((day - claim.due.date).days) <= REACH_DAYS or claim.due.date <= day <= claim.deadline
    ]
    prospects = Prospects(around, near)
    if not memo.periods:
        return prospects
    for claim in around:
        due = claim.due.date
        holds = names_due(memo, day, due, schedule.lease_year(due) - 1, schedule.frequency)
        if holds is None:
            if claim in near:
                prospects.maybe.append(claim)
            continue
        prospects.names_period = prospects.names_period or holds is Holds.YES or claim in near
        if holds is not Holds.NO:
            (prospects.named if holds is Holds.YES else prospects.maybe).append(claim)
    return prospects


def _years_named(memo: Memo, effective: date) -> Iterator[int]:
    for period in memo.periods:
        if isinstance(period, Numbered):
            yield from (effective.year + period.number - 1, effective.year + period.number)
        elif isinstance(period, Stretch) and period.starts[0].year != NO_YEAR:
            first, last = period.starts[0].year, (period.until or period.last).year
            yield from range(first - period.ends, min(last, first + MOST_YEARS_NAMED) + 1)
