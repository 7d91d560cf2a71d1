"""A register's columns that no heading names, found by what their cells hold."""

import re
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from functools import partial
from types import UnionType

from rentaldue.reading import read_words
from rentaldue.sources.tables.conventions import (
    looks_like_date,
    looks_like_money,
    looks_like_number,
)
from rentaldue.sources.tables.ledger_columns import COMPANY
from rentaldue.sources.tables.table import TextTable, share
from rentaldue.sources.tables.vocabulary import SUMS, pattern
from rentaldue.standard.grace import Grace
from rentaldue.standard.provisions import AtSigning, TermField, Unread
from rentaldue.standard.schedule import Escalator, FixedDay, Frequency, Step

FIRST_COLUMNS = 3

_A_SHARE = re.compile(r"(\d{0,3}\.\d{1,20}|\d{1,3}(?:/[1-9]\d{0,3})?) ?%?", re.ASCII)
_OTHER_MONEY = pattern(
    r"(?<!advance )(?<!minimum )royalt|bonus|deposit|tax|insur|\bcam\b|service|rates|revenue|income"
    r"|value|budget|spend|paid|last|date|interest|late"
)
_PERIOD = pattern(r"\b({period}|pa|p a|per (year|yr|annum|month))\b")
_A_PAYMENT = pattern(r"\b({rent}|amr|royalty|comp|costs?|base|obligation|install?ments?)\b")
_A_MEASURE = pattern(r"\b({unit}|area|size|percent|share|balance|lat\w*|long\w*)\b")
_HOLDS_A_SUM = re.compile(r"[$£€] ?\d|^[\d,.]{3,}$")
_OF_A_CHANGE = pattern(r"{rent} (review|change)|\b(review|adjust|change|varia|raise|rise)")
_SOME_OTHER_DAY = pattern(
    r"{clerical}|{stamp}|{ending}|{other_subject}|\b(paid|last|break|option|birth)"
)
_OTHER_SUBJECT = pattern("{other_subject}")
_RECURS_TOO = pattern(
    r"{other_subject}|review|escalat|increase|renew|report|royalt|term|mow|season|open|clos|birth"
)
_OF_LATENESS = pattern(
    r"\b(late|cure|grace|default|overdue|slack|past due|arrears|remedy)\b(?! (fee|charge))"
)
_EACH = re.compile(r"(?:^|/|\b(?:per|an?) )([a-z]{3,20})\b")
_OWNER_OR_AGENT = re.compile(r"\w ?(/| or ) ?agent", re.IGNORECASE)
_A_PLAIN_STATUS = pattern(r"(active|act|in force|terminated|surrendered|released)\b")
_A_LESSOR = pattern("lessor|landlord|grantor|licensor|owner|payee|belongs")
A_NAME = re.compile(r"[^\W\d_a-z][^\d]*[ ,][^\W\d_a-z][^\d]*")
_A_PLACE = pattern(
    r"{descriptive}|\b(location|project|prospect|type|manager|landman|agent|by|lessee|tenant)\b"
    r"|^(site|lease|property|farm|tract)( name)?$"
)


def adopt_unnamed_terms(table: TextTable) -> None:
    """A column is taken only if it alone fits."""
    finders = {
        "share": _shares,
        "flat sum": _sums,
        "quantity": _factors,
        "escalator": _rises,
        "effective date": _starts,
        "status": _statuses,
        "due date": _due_days,
        "frequency": _frequencies,
        "grace period": _graces,
    }
    for column, find in finders.items():
        is_missing = column not in table.places and table.is_guessed(column)
        if is_missing and len(found := find(table)) == 1:
            table.claim(column, found)


def adopt_unnamed_ids(table: TextTable) -> None:
    """With no heading for them, agreements go by the first column that tells them apart."""
    if "agreement id" in table.places or not table.is_guessed("agreement id"):
        return
    dated = [one for one in table.records if sum(map(bool, one.cells)) > 2]
    for at in sorted((*table.unused(), *table.places.get("tract", ()))):
        cells = [record.cells[at] for record in dated]
        is_a_name = not any(table.mostly(at, kind) for kind in (looks_like_date, looks_like_money))
        if at < FIRST_COLUMNS and is_a_name and len(set(cells) - {""}) > 0.6 * len(cells):
            table.places["agreement id"] = [at]
            table.notes.append(
                f"{table.headings[at]} tells the agreements apart, so it is their id."
            )
            return


def adopt_unnamed_owners(table: TextTable) -> None:
    """The heading may say it in brackets, or the cells may be the only names of people or firms."""
    agents = table.places.get("depository", []) if table.is_guessed("depository") else []
    unused = [*table.unused(), *agents] if table.is_guessed("counterparty") else []
    told = [at for at in unused if _A_LESSOR.search(table.words(at))]
    named = [at for at in told or unused if table.mostly(at, A_NAME.fullmatch)]
    if len(named) > 1:
        named = [at for at in named if any(map(COMPANY.search, table.sample(at)))]
    is_either = len(named) == 1 and _OWNER_OR_AGENT.search(table.headings[named[0]])
    if is_either and named == agents:
        del table.places["depository"]
    if not is_either and (len(named) != 1 or _A_PLACE.search(table.words(named[0]))):
        cause = "the register needs a column for 'counterparty', or else --lessor NAME"
        raise table.refusal(cause, "counterparty")
    table.places["counterparty"] = named
    table.notes.append(f"{table.headings[named[0]]} holds names, so it is taken for the owners.")


def _shares(table: TextTable) -> list[int]:
    """Figures that add up to a whole for each agreement, some of which have several."""
    ids = table.column("agreement id", table.records)

    def add_up(at: int) -> bool:
        parts: dict[str, list[Fraction]] = defaultdict(list)
        for one, record in zip(ids, table.records, strict=True):
            if found := _A_SHARE.fullmatch(record.cells[at]):
                parts[one].append(Fraction(found[1]))
        totals = {round(sum(each), 2) for each in parts.values()}
        return totals in ({1}, {100}) and any(each[1:] for each in parts.values())

    figures = (at for at in table.unused() if all(map(_A_SHARE.fullmatch, table.sample(at))))
    return list(filter(add_up, figures))


def _sums(table: TextTable) -> list[int]:
    """Money headed by a period. With no sum at all, any payment will do, or else any money."""
    spare = [at for at in table.unused() if not _OTHER_MONEY.search(table.words(at))]
    sums = [at for at in spare if _PERIOD.search(table.words(at))]
    sums = [at for at in sums if table.mostly(at, looks_like_money)]
    if sums or not table.places.keys().isdisjoint((*SUMS, "schedule", "minimum")):
        return sums
    sums = [at for at in spare if _A_PAYMENT.search(table.words(at))]
    sums = [at for at in sums if table.mostly(at, _HOLDS_A_SUM.search)]
    figures = (at for at in spare if not _A_MEASURE.search(table.words(at)))
    sums = sums or [at for at in figures if table.mostly(at, looks_like_money)]
    return sums or [at for at in spare if table.mostly(at, re.compile(r"[$£€] ?\d").match)]


def _factors(table: TextTable) -> list[int]:
    """Figures that the rate multiplies into the total, or that count what it is for."""
    priced = (at for name in (*SUMS, "payment basis") for at in table.places.get(name, ()))
    said = {
        unit for at in priced for cell in table.sample(at) for unit in _EACH.findall(cell.lower())
    }
    counts = (at for at in table.unused() if table.words(at).removesuffix("s") in said)
    if counted := [at for at in counts if table.mostly(at, looks_like_number)]:
        return counted
    rates = table.places.get("payment rate") or table.places.get("rate or total")
    if not rates or not (totals := table.places.get("flat sum")):
        return []

    def multiplies(at: int) -> bool:
        rows = ([_figure(one.cells[i]) for i in (rates[0], at, totals[0])] for one in table.records)
        full = (figures for figures in rows if all(figures))
        return share(abs(rate * count - total) < 1 for rate, count, total in full) > 0.5

    return list(filter(multiplies, table.unused()))


def _figure(cell: str) -> Decimal:
    """Zero for anything but a plain figure with a decimal point."""
    plain = re.fullmatch(r"[$£€]?(\d[\d,]{0,15}(?:\.\d{1,8})?)", cell, re.ASCII)
    return Decimal(plain[1].replace(",", "") if plain else 0)


def _rises(table: TextTable) -> list[int]:
    """Under a heading that speaks of change, some cell says how the rent rises."""

    def says_a_rise(cell: str) -> bool:
        said = (fact.value for fact in read_words(cell[:500], TermField.ESCALATOR))
        return " " in cell and any(isinstance(value, Escalator | Step) for value in said)

    headed = [at for at in table.unused() if _OF_A_CHANGE.search(table.words(at))]
    spare = [at for at in headed if not _OTHER_MONEY.search(table.words(at))]
    return [at for at in spare if any(map(says_a_rise, table.sample(at)))]


def _statuses(table: TextTable) -> list[int]:
    """Whole words such as Active or Terminated, under a heading that names no other subject."""

    def is_a_status(cell: str) -> bool:
        said = (fact.value for fact in read_words(cell[:500], TermField.STATUS))
        return not any(isinstance(value, Unread) for value in said)

    def has_statuses(at: int) -> bool:
        return any(map(_A_PLAIN_STATUS.match, table.sample(at))) and table.mostly(at, is_a_status)

    spare = (at for at in table.unused() if not _OTHER_SUBJECT.search(table.words(at)))
    return list(filter(has_statuses, spare))


def _due_days(table: TextTable) -> list[int]:
    return _recurring(table, FixedDay | AtSigning if "frequency" in table.places else Frequency)


def _frequencies(table: TextTable) -> list[int]:
    return _recurring(table, Frequency)


def _recurring(table: TextTable, kind: type | UnionType) -> list[int]:
    """Words that plainly say when or how often, under a heading that names no other subject."""
    spare = (at for at in table.unused() if not _RECURS_TOO.search(table.words(at)))
    worded = (at for at in spare if table.mostly(at, lambda cell: len(cell) > 2))
    return [at for at in worded if table.mostly(at, partial(_says, kind, TermField.DUE))]


def _graces(table: TextTable) -> list[int]:
    """Lengths of time, under a heading that speaks of lateness."""
    is_guessed = table.is_guessed("condition clause")
    clauses = table.places.get("condition clause", []) if is_guessed else []
    headed = (at for at in (*table.unused(), *clauses) if _OF_LATENESS.search(table.words(at)))
    return [at for at in headed if table.mostly(at, partial(_says, Grace, TermField.GRACE))]


def _says(kind: type | UnionType, field: TermField, cell: str) -> bool:
    said = [fact.value for fact in read_words(cell[:500], field)]
    is_plain = not any(isinstance(value, Unread) for value in said)
    return is_plain and any(isinstance(value, kind) for value in said)


def _starts(table: TextTable) -> list[int]:
    """Dates on every row, whose heading does not show them to be of something else."""
    return [
        at
        for at in table.unused()
        if not _SOME_OTHER_DAY.search(table.words(at))
        and table.mostly(at, looks_like_date)
        and 2 * sum(bool(record.cells[at]) for record in table.records) > len(table.records)
    ]
