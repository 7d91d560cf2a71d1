"""The arms that have read the corpus on show, and which of them to use for which kind of file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from board.archive import or_problem
from board.portfolio import KEY, Said, said
from board.visit import Visit
from rentaldue.errors import InputError
from rentaldue.grading.rates import Rate
from rentaldue.runs.free_arms import FREE_ARMS
from rentaldue.runs.record import Kind, RunRecord
from rentaldue.runs.store import Run

MAIN_FREE_ARMS = ("modal", "rules", "resolver")
FEWEST_TO_TELL = 5


@dataclass(frozen=True, slots=True)
class Arm:
    record: RunRecord
    run: Run | None
    """Its newest stored run. A free arm is scored live, and may have none."""


@dataclass(frozen=True, slots=True)
class Slice:
    tag: str
    rates: list[Rate]
    """One for each arm."""
    choice: Arm | None
    """None where even the best arm fails on most of these files."""
    basis: str


def stored_arms(visit: Visit, kind: Kind) -> dict[str, Run]:
    """By label, the newest run on these files and this key, graded with the usual settings."""
    if not (live := visit.portfolio.records.get("resolver")):
        return {}
    return {
        series.newest.record.label: series.newest
        for series in visit.archive.series
        if (record := series.newest.record).kind is kind
        and record.grading == live.grading
        and not {"corpus", "key"} & set(record.guards.differing(live.guards))
    }


def main_arms(visit: Visit) -> list[Arm]:
    """Simplest first. A string rule of the sweep joins them if it beats `rules`."""
    records, stored = visit.portfolio.records, stored_arms(visit, Kind.FLOORS)
    if not records:
        return []
    sweep = ("rules", *(arm for arm in FREE_ARMS if arm not in MAIN_FREE_ARMS))
    best = max(sweep, key=lambda arm: records[arm].all_correct() or 0)
    free = dict.fromkeys(("modal", "rules", best, "resolver"))
    return [
        *(Arm(records[arm], stored.get(arm)) for arm in free),
        *(Arm(run.record, run) for run in stored_arms(visit, Kind.MODEL).values()),
    ]


def slices(arms: Sequence[Arm]) -> list[Slice]:
    """One for each tag that every arm was measured on, the commonest first."""
    by_tag = [arm.record.breakdown["guarded"].by_tag for arm in arms if arm.record.breakdown]
    tags = [tag for tag in by_tag[0] if all(tag in each for each in by_tag)] if by_tag else []
    found = [_slice(tag, arms, [each[tag] for each in by_tag]) for tag in tags]
    return sorted(found, key=lambda one: -one.rates[0].total)


def _slice(tag: str, arms: Sequence[Arm], rates: list[Rate]) -> Slice:
    def merit(place: int) -> tuple[int, Decimal, int]:
        record = arms[place].record
        usd = Decimal("Infinity") if record.cost.produce_usd is None else record.cost.produce_usd
        return rates[place].count, -usd, record.all_correct() or 0

    first, second, *_ = sorted(range(len(arms)), key=merit, reverse=True)
    best, next_best = rates[first], rates[second]
    if 2 * best.count < best.total:
        return Slice(tag, rates, None, "all mostly fail")
    if best.total < FEWEST_TO_TELL:
        basis = "few files"
    elif best.count == next_best.count:
        basis = "tied"
    elif best.ci95 and next_best.ci95 and best.ci95[0] > next_best.ci95[1]:
        basis = "clear"
    else:
        basis = "within noise"
    return Slice(tag, rates, arms[first], basis)


def _answers(visit: Visit) -> dict[str, Mapping[str, Said]]:
    """Who is held against the resolver, and what each said by file id."""
    portfolio = visit.portfolio
    found: dict[str, Mapping[str, Said]] = {
        name: given for name, given in portfolio.answers.items() if name in (KEY, "rules") and given
    }
    for label, run in stored_arms(visit, Kind.MODEL).items():
        if not isinstance(rows := or_problem(visit.archive.rows, run), InputError):
            found[label] = {row.file_id: said(row.guarded) for row in rows.values()}
    return found


def dissent(visit: Visit) -> dict[str, list[str]]:
    """By file id, who reads it otherwise than the resolver."""
    resolved = visit.portfolio.answers.get("resolver", {})
    dissenters: dict[str, list[str]] = {}
    for name, given in _answers(visit).items():
        for file_id, answer in given.items():
            if answer != resolved.get(file_id):
                dissenters.setdefault(file_id, []).append(name)
    return dissenters
