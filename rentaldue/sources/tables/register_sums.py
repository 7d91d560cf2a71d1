"""A register row's figures: its rent, as a rate or a total, its quantity and its currency."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache

from rentaldue.errors import InputError
from rentaldue.reading import read_words
from rentaldue.sources.rows import Cell
from rentaldue.sources.tables.conventions import (
    currency_of,
    looks_like_number,
)
from rentaldue.sources.tables.headings import all_words_of, words_of
from rentaldue.sources.tables.register_columns import (
    NAMES_A_RATE,
    unit_in,
    unit_priced_in,
)
from rentaldue.sources.tables.shares import (
    read_share,
)
from rentaldue.sources.tables.terms import RowReader
from rentaldue.sources.tables.vocabulary import SUMS, pattern
from rentaldue.standard.dates import find_dates
from rentaldue.standard.money import find_currency
from rentaldue.standard.provisions import TermField
from rentaldue.standard.schedule import Frequency

_IN_THOUSANDS = re.compile(r"[$£€'\u2019(] ?000'?s?\b|\bthousands\b|[$£€]k\b", re.IGNORECASE)
_PERIODS = {
    Frequency.HALF_YEARLY: re.compile(r"semi ?annual|half year|six month"),
    Frequency.QUARTERLY: re.compile(r"\b(quarter(ly)?|qtr|qtrly|p ?q)\b"),
    Frequency.MONTHLY: re.compile(r"\b(month(ly)?|mo|mth|mthly|p ?c ?m|p ?m)\b"),
    Frequency.YEARLY: re.compile(
        r"^(year|yr)$|\b(annual\w*|annum|yearly|(per|for|a|each)( the)? (year|yr)|pa|p a)\b"
    ),
}
_UNIT = pattern(r"\b{unit}\b")
_PER_UNIT = pattern(r"\b{per_unit}\b")
_NAMES_A_SUM = pattern(r"\b{rent}\b")
_PER_PERIOD = re.compile(
    r"per (ann|year|yr|half|month|quarter|pay|(calendar month|mo|mth|qtr|p ?[amq]|p ?c ?m)\b)"
)
_PAID_ONCE = re.compile("per (premium|lump sum|once|one off|one time)")
_BASIS_PER_UNIT = pattern(r"^(per (?!lease)\w|(rate |by |net |per )*{unit}\b)")
_BASIS_FLAT = re.compile(r"\b(flat|lump|total)\b|^fixed|per lease|annual (sum|amount|fee)")
_NO_FIGURE = re.compile(r"flat|see (notes?|remarks|comments?)\.?", re.IGNORECASE)
_COUNTED = re.compile(r"[\d.,]+ ([A-Za-z]{2,20})")
_CURRENT = re.compile(r"\b(current|passing|present|escalated)\b")


class _Basis(Enum):
    PER_UNIT = auto()
    FLAT = auto()
    UNSAID = auto()


@dataclass(frozen=True, slots=True)
class RentFigure:
    """A figure from one of the columns of rent."""

    value: Decimal
    cell: Cell
    basis: str = ""
    """The row's own word for what the figure is for, such as "year"."""

    @property
    def period(self) -> Frequency | None:
        return period_in(self.cell.heading) or period_in(self.basis.replace("/", " per "))

    @property
    def yearly(self) -> Decimal:
        return self.value * 12 / (self.period or Frequency.YEARLY).months

    @property
    def is_current(self) -> bool:
        return bool(_CURRENT.search(all_words_of(self.cell.heading)))


def day_in_heading(row: RowReader, rent: RentFigure | None) -> date | None:
    """As in "Rent at 1 April 2026"."""
    mentions = find_dates(rent.cell.heading[:80]) if rent else []
    return min(mentions[0].candidates(row.how.order)) if mentions else None


def read_quantity(row: RowReader) -> Decimal | None:
    """A rent in words may name its own unit, as "$200 per claim" does beside Acres and Claims."""
    table = row.table
    unit = unit_priced_in(" ".join(row.text(column) for column in (*SUMS, "payment basis")))
    counted = unit_in(row.text("quantity")) or unit_in(table.heading("quantity"))
    if not unit or counted in (unit, None):
        return read_figure(row, "quantity", TermField.QUANTITY)
    for at in table.unused():
        if unit_in(table.headings[at]) == unit:
            with suppress(InputError):
                return row.how.number(row.record.cells[at])
    return None


def read_figure(row: RowReader, column: str, field: TermField) -> Decimal | None:
    figures = _figures(row, column, field)
    return figures[0].value if figures else None


def _figures(row: RowReader, column: str, field: TermField) -> list[RentFigure]:
    """A cell that holds more than a figure goes to the reader of words."""
    figures = []
    for cell in row.filled(column):
        try:
            scale = 1000 if _IN_THOUSANDS.search(cell.heading) else 1
            figures.append(
                RentFigure(row.how.number(cell.text) * scale, cell, row.text("payment basis"))
            )
        except InputError:
            if looks_like_number(cell.text):  # negative, or with a separator out of place
                row.cannot_read(cell)
            elif not _NO_FIGURE.fullmatch(cell.text):
                row.say(field, cell, in_known_units(row, cell.text))
    return figures


def in_known_units(row: RowReader, text: str) -> str:
    """Anything may be a unit, such as a ditch share, if the rate is for it and it is counted."""
    counted = _COUNTED.fullmatch(row.text("quantity"))
    counted = counted or re.fullmatch("([A-Za-z]{3,20}s)", row.table.heading("quantity"))
    if not counted or _UNIT.search(all_words_of(counted[1])):
        return text
    return re.sub(
        rf"(?i)(?:(?<=\d )|(?<=per )|(?<= a )|(?<=/)){counted[1].removesuffix('s')}s?\b",
        "unit",
        text,
    )


def read_rent(
    row: RowReader, quantity: Decimal | None
) -> tuple[RentFigure | None, RentFigure | None, RentFigure | None]:
    """The rate, the total, and the sum that may be either."""
    rates, bare, totals = (_figures(row, column, TermField.RATE) for column in SUMS)
    basis = _basis(row)
    total = _one_total(row, totals)
    if total and total.value:  # a zero beside a total only fills the cell
        rates, bare = [one for one in rates if one.value], [one for one in bare if one.value]
    if not rates and not bare:
        has_no_rate_column = row.table.places.keys().isdisjoint(SUMS[:2])
        if basis is _Basis.PER_UNIT and has_no_rate_column:
            return total, None, None
        return None, total, None
    first, *others = (*rates, *bare)
    for other in others:
        if total is None and rates:  # "Rate" beside "Rate per acre"
            total = other
    basis = _basis_of(row, first, basis, total)
    if basis is _Basis.PER_UNIT:
        _check_units(row, first)
        return *_for_one_period(first, total, quantity), None
    if basis is _Basis.FLAT:
        return None, _one_total(row, [first, total] if total else [first]), None
    return None, None, first


def _for_one_period(
    rate: RentFigure, total: RentFigure | None, quantity: Decimal | None
) -> tuple[RentFigure | None, RentFigure | None]:
    """A shop's rate is for a year, and its total often for a month."""
    if not total or not total.period or total.period is (rate.period or Frequency.YEARLY):
        return rate, total
    if rate.period:
        return rate, RentFigure(total.yearly * rate.period.months / 12, rate.cell)
    product = rate.value * (quantity or 0)
    agrees = min(abs(product - total.yearly), abs(product - total.value)) < 1
    return None if agrees else rate, total


def _basis(row: RowReader) -> _Basis:
    for cell in row.filled("payment basis"):
        words = all_words_of(cell.text.replace("/", " per "))
        if words_of(cell.heading) == "per" and not words.startswith("per "):
            words = f"per {words}"
        is_once = _PAID_ONCE.fullmatch(words)
        if (often := "once" if is_once else period_in(words)) and not row.filled("frequency"):
            row.say(TermField.FREQUENCY, cell, str(often))
        if is_once or _PER_PERIOD.match(words):
            return _Basis.PER_UNIT if _UNIT.search(words) else _Basis.FLAT
        if _BASIS_PER_UNIT.search(words) or _PER_UNIT.search(words):
            return _Basis.PER_UNIT
        if _BASIS_FLAT.search(words):
            return _Basis.FLAT
        if not period_in(words):
            row.say(TermField.NOTE, cell)
    return _Basis.UNSAID


def _basis_of(row: RowReader, rate: RentFigure, stated: _Basis, total: RentFigure | None) -> _Basis:
    """Whether a figure in a column of rates is for each unit, where no basis column says."""
    heading = all_words_of(rate.cell.heading)
    if stated is not _Basis.UNSAID:
        return stated
    if _PER_UNIT.search(heading) or (rate.cell.column == "payment rate" and _UNIT.search(heading)):
        return _Basis.PER_UNIT
    if not row.filled("quantity") or _BASIS_FLAT.search(heading):
        return _Basis.FLAT
    if total:
        return _Basis.FLAT if total.value == rate.value else _Basis.PER_UNIT
    headed_as_a_sum = _NAMES_A_SUM.search(heading) and not NAMES_A_RATE.search(heading)
    if rate.cell.column == "payment rate" and not headed_as_a_sum:
        return _Basis.PER_UNIT
    return _Basis.UNSAID


def _one_total(row: RowReader, totals: list[RentFigure]) -> RentFigure | None:
    """Of several columns of rent, the one to go by. Another that disagrees with it is unread."""
    totals = [one for one in totals if one.value] or totals
    if not totals:
        return None
    totals = [one for one in totals if not _is_a_share_of_another(row, one, totals)]
    rises = (*row.filled("escalator"), *row.filled("schedule"))
    escalates = any(read_words(cell.text[:500], TermField.ESCALATOR) for cell in rises)
    paid = period_in(row.text("frequency"))

    def preference(one: RentFigure) -> tuple[bool, bool, int]:
        months = (one.period or Frequency.YEARLY).months
        return one.is_current == escalates, one.period is not paid and paid is not None, months

    best, *others = sorted(totals, key=preference)
    if best.is_current and escalates:  # nothing says how many rises it already holds
        row.cannot_read(best.cell)
    for other in others:
        agrees = abs(other.yearly - best.yearly) < 1 or other.value == best.value
        if paid and None in (best.period, other.period):
            each = [
                one.yearly if one.period else one.value * 12 / paid.months for one in (best, other)
            ]
            agrees = abs(each[0] - each[1]) < 1
        if not agrees and other.is_current == best.is_current:
            row.cannot_read(other.cell)
    return best


def _is_a_share_of_another(row: RowReader, total: RentFigure, totals: list[RentFigure]) -> bool:
    """An owner's own sum may stand beside that of all the owners."""
    for cell in row.filled("share"):
        with suppress(InputError):
            in_percent = cell.text.replace(".", "").isdigit() and row.how.number(cell.text) > 1
            share = read_share(row.how, in_percent, cell.text)
            wholes = (Fraction(one.value) for one in totals if one.value > total.value)
            return any(abs(whole * share - Fraction(total.value)) < 1 for whole in wholes)
    return False


def _check_units(row: RowReader, rate: RentFigure) -> None:
    for cell in row.filled("quantity"):
        units = (
            unit_in(rate.cell.heading) or unit_in(row.text("payment basis")),
            unit_in(cell.heading),
        )
        if all(units) and units[0] != units[1]:
            row.cannot_read(cell)


def read_currency(row: RowReader) -> str | None:
    cells = [cell for column in SUMS for cell in row.filled(column)]
    own = find_currency(" ".join(cell.text[:80] for cell in cells))
    headings = " ".join(cell.heading for cell in cells)
    try:
        return currency_of(row.text("currency"), own, headings, row.table.given.currency)
    except InputError:
        row.cannot_read(row.filled("currency")[0])
        return None


@lru_cache(maxsize=256)
def period_in(text: str) -> Frequency | None:
    words = all_words_of(text)
    return next((period for period, said in _PERIODS.items() if said.search(words)), None)
