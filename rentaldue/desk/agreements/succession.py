"""Who held a register row's interest when, and under which names each may be paid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from fractions import Fraction

from rentaldue.desk.agreements.inquiry import Inquiry, place_of
from rentaldue.desk.agreements.notes import MAY_DIVIDE
from rentaldue.errors import InputError
from rentaldue.reading.names import is_short_for, same_party
from rentaldue.sources.rows import RegisterRow
from rentaldue.standard.agreement import ALWAYS, Payee
from rentaldue.standard.facts import Fact, Source
from rentaldue.standard.holds import Holds
from rentaldue.standard.parties import AboutParties, Agent, OtherName, Successor, Transfer
from rentaldue.standard.questions import Choice, Question, Takes, key_for, quoted
from rentaldue.standard.schedule import WHOLE, Span

_DAY = timedelta(days=1)
_NO_CHANGE = Choice("nothing", "The payee has not changed")
_OWNERS = Choice("owners", "To these", Takes.OWNERS)
_NEARLY_WHOLE = Fraction(999, 1000)


@dataclass(frozen=True, slots=True)
class Holder:
    name: str
    part: Fraction
    """Of the register row's interest."""
    held: Span
    payees: tuple[Payee, ...]


@dataclass(frozen=True, slots=True)
class _Change:
    former: str
    successors: tuple[tuple[str, Fraction], ...]
    binds: date
    """The last day on which the former owner may be paid."""
    happened: date
    source: Source


def holders_of(
    row: RegisterRow,
    owners: Sequence[RegisterRow],
    facts: Sequence[tuple[Fact[AboutParties], date | None]],
    inquiry: Inquiry,
) -> list[Holder]:
    """`facts` come with the day of their event, or with None from the row's own words."""
    others = [one.lessor for one in owners if not _same(one.lessor, row.lessor)]
    payees = _payees(row.lessor, row, facts, alone=not others)
    holders = [Holder(row.lessor, WHOLE, ALWAYS, payees)]
    transfers = [(f.value, f.source, day) for f, day in facts if isinstance(f.value, Transfer)]
    changes = []
    for transfer, source, day in _distinct(transfers):
        transfer = _with_full_names(transfer, owners)
        if not transfer.former and day and others:
            transfer = replace(transfer, former=_ask_whose(row, source, owners, inquiry))
            if not transfer.former:
                continue
        if not others and _only_adds_owners(transfer, row):
            inquiry.settle_unread(MAY_DIVIDE, source)
        elif change := _settled(transfer, source, row, others, inquiry):
            changes.append(change)
    changes.sort(key=lambda change: change.binds)
    listed_twice = sum(one.share or WHOLE for one in owners) > 1 + (1 - _NEARLY_WHOLE)
    unplaced = []
    for change in changes:
        known = any(_same(name, other) for name, _ in change.successors for other in others)
        after = [new for old in holders for new in _after(old, change, known and listed_twice)]
        if after == holders:
            unplaced.append(change)
        holders = after
    for change in reversed(unplaced):
        is_listed = any(_same(change.former, other) for other in others)
        before = [new for old in holders for new in _before(old, change, is_listed)]
        names = (change.former, *(name for name, _ in change.successors))
        if before == holders and not any(_same(name, o) for name in names for o in others):
            inquiry.ask(_about_stranger(row, change.source), Span(change.binds, date.max))
        holders = before if listed_twice or not is_listed else holders
    return [
        replace(one, payees=(*one.payees, *_payees(one.name, row, facts, alone=False)))
        if one.name != row.lessor
        else one
        for one in holders
    ]


def parse_owners(text: str) -> tuple[Successor, ...]:
    """Names with their shares, as a person types them in an answer."""
    owners = []
    for part in filter(str.strip, text.split(";")):
        name, _, last = part.strip().rpartition(" ")
        try:
            share = Fraction(last.rstrip("%")) / (100 if last.endswith("%") else 1)
            owners.append(Successor(name.strip(" ,"), share))
        except (ValueError, ZeroDivisionError):
            owners.append(Successor(part.strip()))
    shares = [owner.share or 0 for owner in owners]
    alone = len(owners) == 1 and owners[0].share is None
    if not all(owner.name for owner in owners) or not (
        alone or (all(shares) and 0 < sum(shares) <= 1)
    ):
        raise InputError(f"{text!r} is not a list of owners", f"Give {Takes.OWNERS}.")
    return tuple(owners)


def _payees(
    name: str,
    row: RegisterRow,
    facts: Sequence[tuple[Fact[AboutParties], date | None]],
    alone: bool,
) -> tuple[Payee, ...]:
    is_lessor = name == row.lessor
    payees = [
        Payee(name),
        *([Payee(row.vendor, is_number=True)] if row.vendor and is_lessor else []),
    ]
    for fact, day in facts:
        value = fact.value
        is_ours = is_lessor and (alone or day is None)
        if isinstance(value, OtherName):
            if _same(value.name, name) and value.of:
                payees.append(Payee(value.of))
            elif _same(value.of, name) if value.of else is_ours:
                payees.append(Payee(value.name))
        elif isinstance(value, Agent) and is_ours:
            if day:  # a new depository takes the place of the old
                payees = [_until(one, day) if one.is_agent else one for one in payees]
            payees.append(Payee(value.name, is_agent=True))
    return tuple(payees)


def _distinct(
    transfers: Sequence[tuple[Transfer, Source, date | None]],
) -> list[tuple[Transfer, Source, date | None]]:
    """A note often repeats an event. The event, which has the day of notice, is listed last."""

    def repeats(one: Transfer, other: Transfer) -> bool:
        names = [(a.name, b.name) for a in one.successors for b in other.successors]
        if names:
            return any(_same(*pair) for pair in names) and _may_share_former(one, other)
        return not one.successors and _may_share_former(one, other)

    kept: list[tuple[Transfer, Source, date | None]] = []
    latest_first = transfers[::-1]
    for entry in sorted(latest_first, key=lambda entry: not entry[0].successors):
        if not any(repeats(entry[0], other[0]) for other in kept):
            kept.append(entry)
    return kept


def _with_full_names(transfer: Transfer, owners: Sequence[RegisterRow]) -> Transfer:
    """Clerks shorten a name once it is known."""
    former, successors = transfer.former, transfer.successors
    meant = {one.lessor for one in owners if former and is_short_for(former, one.lessor)}
    if len(meant) == 1:
        former = meant.pop()
    once = tuple(
        one
        for at, one in enumerate(successors)
        if one.share or not any(is_short_for(one.name, said.name) for said in successors[:at])
    )
    return replace(transfer, former=former, successors=once)


def _only_adds_owners(transfer: Transfer, row: RegisterRow) -> bool:
    """As in "pay Ann 60% and Bo 40%", where the register has them as one."""
    names = [one.name for one in transfer.successors if one.share]
    can_be_applied = (transfer.on or transfer.notice) and _same(transfer.former, row.lessor)
    is_explained = can_be_applied or (transfer.former and row.share)
    return not is_explained and len(names) > 1 and any(_same(one, row.lessor) for one in names)


def _may_share_former(one: Transfer, other: Transfer) -> bool:
    return not (one.former and other.former) or _same(one.former, other.former)


def _settled(
    transfer: Transfer, source: Source, row: RegisterRow, others: Sequence[str], inquiry: Inquiry
) -> _Change | None:
    """The transfer with its date and shares, asking for what the words leave out."""
    successors = transfer.successors
    to_lessor = any(_same(one.name, row.lessor) for one in successors)
    if any(_same(transfer.former, other) for other in others) and not to_lessor:
        return None
    key = (row.agreement_id, source.words)
    binds = transfer.notice or transfer.on
    if binds is None and not to_lessor:
        text = f"{quoted(source.words)} gives no date. From when is the new owner to be paid?"
        choices = (Choice("date", "After this day", Takes.DATE), _NO_CHANGE)
        chosen = inquiry.ask(
            Question(key_for("since", *key), text, choices, place=place_of(source))
        )
        binds = date.fromisoformat(chosen.value) if chosen.choice == "date" else None
    if binds is None or (to_lessor and not transfer.former):
        return None
    is_divided = len(successors) > 1 or transfer.partial
    unshared = is_divided and any(one.share is None for one in successors)
    if not to_lessor and (unshared or not successors):
        text = f"After {quoted(source.words)}, to whom is {row.agreement_id}'s rent due?"
        question = Question(
            key_for("heirs", *key), text, (_OWNERS, _NO_CHANGE), place=place_of(source)
        )
        chosen = inquiry.ask(question, Span(binds + _DAY, date.max))
        if chosen.choice:
            successors = parse_owners(chosen.value) if chosen.choice == _OWNERS.id else ()
    shares = tuple((one.name, one.share or Fraction(1, len(successors))) for one in successors)
    happened = min(transfer.on or binds, binds)
    former = transfer.former or row.lessor
    return _Change(former, shares, binds, happened, source) if shares else None


def _after(holder: Holder, change: _Change, successors_are_listed: bool) -> list[Holder]:
    """The holder up to the change, and whoever holds after it."""
    is_former = any(_same(one.name, change.former) for one in holder.payees if one.days == ALWAYS)
    if not is_former or not holder.held.first <= change.binds < holder.held.last:
        return [holder]
    later, new_days = Span(change.binds + _DAY, holder.held.last), Span(change.happened, date.max)
    buyers = tuple(Payee(name, new_days) for name, _ in change.successors)
    found = [Holder(holder.name, holder.part, Span(holder.held.first, change.binds), holder.payees)]
    found[0] = replace(found[0], payees=(*holder.payees, *buyers))
    formerly = tuple(_until(payee, change.binds) for payee in holder.payees)
    if not successors_are_listed:
        for name, share in change.successors:
            found.append(Holder(name, holder.part * share, later, (Payee(name), *formerly)))
    if (passed := sum(share for _, share in change.successors)) < _NEARLY_WHOLE:
        found.append(Holder(holder.name, holder.part * (1 - passed), later, holder.payees))
    return found


def _before(holder: Holder, change: _Change, former_is_listed: bool) -> list[Holder]:
    """The register already shows the new owner, so the dues before the change were another's."""
    is_successor = any(_same(name, holder.name) for name, _ in change.successors)
    if not is_successor or not holder.held.first <= change.binds < holder.held.last:
        return [holder]
    formerly = _until(Payee(change.former), change.binds)
    later = Span(change.binds + _DAY, holder.held.last)
    found = [Holder(holder.name, holder.part, later, (*holder.payees, formerly))]
    if not former_is_listed:
        buyers = (replace(one, days=Span(change.happened, one.days.last)) for one in holder.payees)
        earlier = Span(holder.held.first, change.binds)
        found.append(Holder(change.former, holder.part, earlier, (Payee(change.former), *buyers)))
    return found


def _ask_whose(
    row: RegisterRow, source: Source, owners: Sequence[RegisterRow], inquiry: Inquiry
) -> str:
    names = dict(enumerate(sorted({one.lessor for one in owners}), 1))
    question = Question(
        key_for("whose", row.agreement_id, source.words, *names.values()),
        f"{row.agreement_id} has several owners. Whose interest passed in {quoted(source.words)}?",
        (*(Choice(str(number), name) for number, name in names.items()), _NO_CHANGE),
        place=place_of(source),
    )
    choice = inquiry.ask(question).choice
    return names[int(choice)] if choice.isdigit() else ""


def _about_stranger(row: RegisterRow, source: Source) -> Question:
    return Question(
        key_for("stranger", row.agreement_id, source.words),
        f"{quoted(source.words)} tells of a change of owner, but names no owner that the register "
        f"gives {row.agreement_id}. If the payee has changed, correct the records and import them.",
        (_NO_CHANGE,),
        place=place_of(source),
    )


def _until(payee: Payee, last: date) -> Payee:
    return replace(payee, days=Span(payee.days.first, min(payee.days.last, last)))


def _same(one: str, other: str) -> bool:
    return bool(one and other) and same_party(one, other) is Holds.YES
