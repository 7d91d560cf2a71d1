"""The typed values that the arithmetic needs. `readers.terms` takes them from a file's wording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class ClosedDays:
    """The listed non-business days."""

    spans: tuple[tuple[date, date], ...] = ()
    """First and last day, both included."""
    weekdays: frozenset[int] = frozenset()
    """As `date.weekday` numbers them; never all seven."""

    def __contains__(self, day: date) -> bool:
        in_span = any(first <= day <= last for first, last in self.spans)
        return in_span or day.weekday() in self.weekdays


@dataclass(frozen=True, slots=True)
class Doubt:
    """Wording in the terms that was not understood, or that the arithmetic cannot follow."""

    subject: str
    """The row's label, or the id of an amendment."""
    detail: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Terms:
    rate: Decimal
    quantity: Decimal | None
    """None for a flat sum."""
    currency: str | None = "$"
    grace_days: int = 0
    grace_extends: bool = False
    closed_days: ClosedDays = field(default_factory=ClosedDays)
    new_values: Mapping[str, Decimal] = field(default_factory=dict)
    """Each amendment's new rate or quantity, by event id. One that was not read is absent."""
    doubts: tuple[Doubt, ...] = ()
