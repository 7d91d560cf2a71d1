"""What a run cost and how long its calls took. None means unknown, never zero."""

from decimal import Decimal

from rentaldue.grading.rows import Stored


class Calls(Stored):
    fresh: int = 0
    replayed: int = 0


class Cost(Stored):
    spent_usd: Decimal | None
    """Spent now: a replayed call adds nothing."""
    produce_usd: Decimal | None
    """What the answers cost to produce, whenever they were paid for."""


class Latency(Stored):
    """Of the original calls, also where they were replayed."""

    p50_ms: int
    p95_ms: int


FREE = Cost(spent_usd=Decimal(0), produce_usd=Decimal(0))


def format_usd(amount: Decimal | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount == 0 or amount >= 1 else f"${amount:.4f}"
