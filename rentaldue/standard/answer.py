"""What an arm says about one file, before anything has been checked."""

from dataclasses import dataclass
from enum import StrEnum

from rentaldue.standard.row import Row

FIELDS = ("payment_ids", "condition", "amount_due_cents", "verdict", "citation")
"""The five graded fields. The first two are the readings."""


class Outcome(StrEnum):
    """How asking about one file ended. Only the first carries an answer."""

    ANSWERED = "answered"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    UNPARSEABLE = "unparseable"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Answer:
    """A model may invent a code or leave a field out, so these are plain values."""

    payment_ids: tuple[str, ...]
    condition: str | None
    amount_due_cents: int | None
    verdict: str | None
    citation: str | None
    why: str = ""
    confidence: float | None = None
    event_ids: tuple[str, ...] | None = None

    @classmethod
    def of(cls, row: Row) -> "Answer":
        return cls(
            row.payment_ids,
            row.condition and row.condition.value,
            row.amount_due_cents,
            row.verdict.value,
            row.citation,
            row.why,
            event_ids=row.event_ids,
        )
