"""Runs as tables of text, the same in the terminal and in Prefect's artifacts."""

from collections.abc import Iterable

from rentaldue.grading.rates import Rate
from rentaldue.grading.rows import COLUMNS
from rentaldue.runs.cost import format_usd
from rentaldue.runs.record import RunRecord

NOT_MEASURED = "-"
Table = list[dict[str, str]]


def score_table(records: Iterable[RunRecord]) -> Table:
    """Files wholly right in each column, and what a person would have been told."""
    return [
        {
            "arm": record.label,
            **{column: _figure(record.all_correct(column)) for column in COLUMNS[:2]},
            "guarded (95%)": _guarded(record),
            **{
                name.replace("_", " "): _figure(record.triage and getattr(record.triage, name))
                for name in ("settled", "flagged", "silently_wrong")
            },
            "no answer": str(record.population - record.answered),
            "cost": format_usd(record.cost.produce_usd),
        }
        for record in records
    ]


def cost_table(records: Iterable[RunRecord]) -> Table:
    return [
        {
            "arm": record.label,
            "fresh calls": str(record.calls.fresh),
            "replayed calls": str(record.calls.replayed),
            "spent now": format_usd(record.cost.spent_usd),
            "cost to produce": format_usd(record.cost.produce_usd),
            "p50 ms": _figure(record.latency and record.latency.p50_ms),
            "p95 ms": _figure(record.latency and record.latency.p95_ms),
        }
        for record in records
    ]


def guard_table(records: Iterable[RunRecord]) -> Table:
    """One line for each distinct value, since arms that run together share most of them."""
    values = dict.fromkeys(guard for record in records for guard in record.guards)
    return [{"guard": name, "value": value or NOT_MEASURED} for name, value in values]


def caveats(records: Iterable[RunRecord]) -> list[str]:
    """What must be said beside these scores."""
    notes = []
    for record in records:
        if not record.keyed:
            notes.append("This corpus has no key, so there is no accuracy to report.")
        elif record.keyed < record.population:
            notes.append(f"The key covers {record.keyed} of {record.population} files.")
        if record.corpus.warning:
            notes.append(record.corpus.warning)
        if record.arm == "resolver" and record.corpus.path is None:
            notes.append("The resolver's score on the built-in, generated corpus proves little.")
        if record.combined:
            notes.append(
                f"Resolver, asking {record.label} where unsure: {record.combined.right} of "
                f"{record.keyed} right, {record.combined.silently_wrong} silently wrong. "
                "That arm's own flags include the resolver's cross-check."
            )
        if record.cap_breaches:
            notes.append(f"{record.label} broke the cap in {record.cap_breaches} replies.")
    return list(dict.fromkeys(notes))


def _guarded(record: RunRecord) -> str:
    return str(Rate.of(record.all_correct() or 0, record.keyed))


def _figure(value: object) -> str:
    return NOT_MEASURED if value is None else str(value)
