"""From facts to a schedule: an agreement's own terms, and then each amendment's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import ROUND_CEILING, Decimal
from typing import TypeVar

from rentaldue.standard.facts import Fact
from rentaldue.standard.money import to_cents
from rentaldue.standard.provisions import (
    AtSigning,
    FirstDue,
    InParts,
    Minimum,
    PriceChange,
    PricedOn,
    PricedPer,
    Provision,
    Quantity,
    QuantityChange,
    RoundsUp,
    Topic,
    Unread,
)
from rentaldue.standard.schedule import Escalator, FixedDay, Frequency, Price, Schedule, Step

T = TypeVar("T")
Facts = Sequence[Fact[Provision]]
Doubts = list[Fact[Unread]]

_PLAUSIBLE_RATIO = 4
"""An amendment's bare sum is taken for a rate, or a total, if within this factor of only one."""
_CREDIBLE_RATIO = 50
_FREQUENCY_OF_DAYS = {2: Frequency.HALF_YEARLY, 4: Frequency.QUARTERLY, 12: Frequency.MONTHLY}


def build_schedule(effective: date, facts: Facts) -> tuple[Schedule | None, Doubts]:
    """The first fact of each kind holds, and any later one that contradicts it is reported.

    There is no schedule without a price, or for a price per unit without a quantity. Facts that
    are themselves `Unread` are not repeated.
    """
    doubts: Doubts = []
    quantity = _quantity(facts, doubts)
    steps = _steps(facts, doubts)
    rounds_up = bool(_of(RoundsUp, facts))
    billed = quantity.to_integral_value(ROUND_CEILING) if quantity and rounds_up else quantity
    price = _price(_of(Price, facts), steps, billed, doubts)
    days = tuple(dict.fromkeys(fact.value for fact in _of(FixedDay, facts)))
    frequency = _frequency(facts, days, doubts)
    if frequency is Frequency.PAID_UP:
        return Schedule(effective, Price(Decimal(0)), quantity, frequency), doubts
    if price is None:
        return None, doubts
    if quantity is None and price.per_unit:
        source = next(fact for fact in facts if isinstance(fact.value, Price | Step))
        return None, [*doubts, _doubt(source, "is a price for each unit, with no quantity")]
    at_signing = (AtSigning(), FirstDue(effective))
    schedule = Schedule(
        effective,
        replace(price, per_annum=True) if _of(InParts, facts) else price,
        quantity,
        frequency,
        days,
        at_signing=any(fact.value in at_signing for fact in facts),
        rounds_up=rounds_up,
        unit=_unit(facts) if quantity is not None else "",
        priced_on=next((max(one.value.day, effective) for one in _of(PricedOn, facts)), None),
    )
    for first in _of(FirstDue, facts):
        if next(schedule.days(), None) != first.value.day:
            doubts.append(_doubt(first, "is not the first due date of its other terms", Topic.DATE))
    schedule = _with_steps(schedule, steps, doubts)
    return _with_escalator_and_minimum(schedule, facts, doubts), doubts


def amend(schedule: Schedule, on: date, facts: Facts) -> tuple[Schedule, Doubts]:
    """Apply one event's facts from its date. What cannot be applied is reported, and left out."""
    doubts: Doubts = []
    before = schedule.price_on(on)
    amended = _with_new_quantity(schedule, on, facts, doubts)
    prices = [fact for fact in facts if isinstance(fact.value, Price | PriceChange)]
    often = next((fact.value for fact in _of(Frequency, facts)), None)
    new = {_new_price(fact.value, amended, on, often) for fact in prices}
    new = _without_restated(new, before, amended.quantity_on(on))
    if not all(_fits(fact.value.unit, schedule.unit) for fact in _of(PricedPer, facts)):
        new = set()
    if len(new) == 1 and (price := new.pop()) and _is_credible(price, before, schedule.frequency):
        amended = replace(amended, steps=(*amended.steps, Step(price, on)))
    elif prices:
        doubts.append(_doubt(prices[0], "does not plainly give one new rent"))
    amended = _with_steps(amended, _of(Step, facts), doubts)
    for fact in facts:
        value = fact.value
        if isinstance(value, Escalator) and schedule.escalator is None and value.first_rise:
            amended = replace(amended, escalator=value)
        elif isinstance(value, Escalator) and schedule.escalator is None and prices:
            first = on.replace(year=min(on.year + value.every_years, 9999), day=min(on.day, 28))
            amended = replace(amended, escalator=replace(value, first_rise=first))
        elif _changes_other_terms(value, schedule):
            doubts.append(_doubt(fact, "changes a term that cannot be changed part way"))
    return amended, [Fact(replace(one.value, start=on), one.source) for one in doubts]


def _changes_other_terms(value: Provision, schedule: Schedule) -> bool:
    if isinstance(value, Escalator):
        return replace(value, first_rise=None) != (
            schedule.escalator and replace(schedule.escalator, first_rise=None)
        )
    if isinstance(value, Frequency):
        return value is not schedule.frequency
    if isinstance(value, FixedDay):
        return value not in schedule.fixed_days
    return isinstance(value, Minimum | RoundsUp | PricedOn)


def _of(kind: type[T], facts: Facts) -> list[Fact[T]]:
    return [Fact(f.value, f.source, f.basis) for f in facts if isinstance(f.value, kind)]


def _doubt(fact: Fact[object], why: str, topic: Topic = Topic.AMOUNT) -> Fact[Unread]:
    return Fact(Unread(topic, why), fact.source)


def _agreed(
    facts: list[Fact[T]], name: str, doubts: Doubts, topic: Topic = Topic.AMOUNT
) -> T | None:
    others = (fact for fact in facts if fact.value != facts[0].value)
    doubts.extend(_doubt(fact, f"gives a second, different {name}", topic) for fact in others)
    return facts[0].value if facts else None


def _quantity(facts: Facts, doubts: Doubts) -> Decimal | None:
    """Of gross and net acres, the price says which. Acres beside a count of towers are an aside."""
    stated = _of(Quantity, facts)
    unit = next((fact.value.unit for fact in _of(PricedPer, facts)), "")
    fitting = [fact for fact in stated if _fits(fact.value.unit, unit)]
    if stated and not fitting:
        doubts.append(_doubt(stated[0], f"is not in the unit that the price is for ({unit})"))
    amounts = [Fact(fact.value.amount, fact.source) for fact in fitting or stated[:1]]
    return _agreed(amounts, "quantity", doubts)


def _unit(facts: Facts) -> str:
    units = [fact.value.unit for fact in _of(PricedPer, facts)]
    units += [fact.value.unit for fact in _of(Quantity, facts)]
    return next(filter(None, units), "")


def _fits(unit: str, priced_per: str) -> bool:
    if not unit or not priced_per or unit == priced_per:
        return True
    return any(
        f"{basis} {unit}" == priced_per or f"{basis} {priced_per}" == unit
        for basis in ("net", "gross")
    )


def _steps(facts: Facts, doubts: Doubts) -> list[Fact[Step]]:
    by_start: dict[date | int, list[Fact[Step]]] = {}
    for fact in _of(Step, facts):
        by_start.setdefault(fact.value.start, []).append(fact)
    for same in by_start.values():
        _agreed([Fact(one.value.price.amount, one.source) for one in same], "step", doubts)
    return [same[0] for same in by_start.values()]


def _price(
    prices: list[Fact[Price]], steps: list[Fact[Step]], quantity: Decimal | None, doubts: Doubts
) -> Price | None:
    stepped = [fact.value.price for fact in steps]
    if not prices:
        return stepped[0] if stepped else None
    price = prices[0].value
    for fact in prices[1:]:
        if not any(_is_same_sum(fact.value, known, quantity) for known in (price, *stepped)):
            doubts.append(_doubt(fact, "gives a second, different rent"))
        elif (
            fact.value.per_unit
            and not price.per_unit
            and quantity is not None
            and _is_same_sum(fact.value, price, quantity)
        ):  # the rate that makes a year's total is a year's too
            price = replace(fact.value, per_annum=fact.value.per_annum or price.per_annum)
    covers_all = any(fact.value.start == 1 for fact in steps)
    if covers_all and not any(_is_same_sum(price, known, quantity) for known in stepped):
        doubts.append(_doubt(steps[0], "has no step at the rent that is stated beside it"))
    return price


def _is_same_sum(one: Price, other: Price, quantity: Decimal | None) -> bool:
    if one.amount == other.amount:
        return True
    year, part = (one, other) if one.per_annum else (other, one)
    if year.per_annum and not part.per_annum and year.per_unit == part.per_unit:
        return any(year.amount == part.amount * parts for parts in _FREQUENCY_OF_DAYS)
    rate, total = (one, other) if one.per_unit else (other, one)
    is_pair = rate.per_unit and not total.per_unit
    return (
        is_pair
        and quantity is not None
        and to_cents(rate.amount, quantity) == to_cents(total.amount)
    )


def _frequency(facts: Facts, days: tuple[FixedDay, ...], doubts: Doubts) -> Frequency:
    stated = _of(Frequency, facts)
    frequency = _agreed(stated, "frequency", doubts, Topic.DATE)
    implied = _FREQUENCY_OF_DAYS.get(len(days))
    if len(days) == 1 and days[0].month is None:
        implied = frequency or Frequency.MONTHLY
        if implied is Frequency.YEARLY:
            doubts.append(_doubt(_of(FixedDay, facts)[0], "does not give the month", Topic.DATE))
    if len(days) > 1 and (implied is None or frequency not in (None, implied)):
        why = "gives due days that do not fit how often the rent is paid"
        doubts.append(_doubt(_of(FixedDay, facts)[-1], why, Topic.DATE))
    return frequency or implied or Frequency.YEARLY


def _with_steps(schedule: Schedule, steps: list[Fact[Step]], doubts: Doubts) -> Schedule:
    added = []
    for fact in steps:
        price = _in_own_unit(
            fact.value.price, schedule.price, schedule.quantity, schedule.frequency
        )
        if price is None:
            doubts.append(_doubt(fact, "does not say whether its sum is for each unit or for all"))
        else:
            added.append(replace(fact.value, price=_for_own_period(price, schedule)))
    return replace(schedule, steps=(*schedule.steps, *added)) if added else schedule


def _for_own_period(price: Price, schedule: Schedule) -> Price:
    """After a year's sum that is paid in parts, a step of that size is a year's too."""
    known, parts = schedule.price, 12 // schedule.frequency.months
    if not known.per_annum or price.per_annum or parts == 1:
        return price
    was, now = (
        one.amount * (schedule.quantity or 1 if one.per_unit else 1) for one in (known, price)
    )
    return replace(price, per_annum=2 * parts * now > (parts + 1) * was)


def _with_escalator_and_minimum(schedule: Schedule, facts: Facts, doubts: Doubts) -> Schedule:
    escalators = _of(Escalator, facts)
    undated = [Fact(replace(fact.value, first_rise=None), fact.source) for fact in escalators]
    escalator = _agreed(undated, "escalator", doubts)
    dated = [Fact(one.value.first_rise, one.source) for one in escalators if one.value.first_rise]
    if escalator and not escalator.is_percent and escalator.rise > schedule.price.amount:
        doubts.append(_doubt(escalators[0], "gives a rise that is larger than the rate itself"))
    if escalator:
        first = _agreed(dated, "start for the escalator", doubts)
        escalator = replace(escalator, first_rise=first or _after_steps(schedule.steps, escalator))
    minimums = _of(Minimum, facts)
    _agreed([Fact(fact.value.price.amount, fact.source) for fact in minimums], "minimum", doubts)
    minimum = minimums[0].value.price if minimums else None
    if minimum and minimum.per_unit and schedule.quantity is None:
        doubts.append(_doubt(minimums[0], "is a minimum for each unit, with no quantity"))
        minimum = None
    return (
        replace(schedule, escalator=escalator, minimum=minimum)
        if escalator or minimum
        else schedule
    )


def _after_steps(steps: tuple[Step, ...], escalator: Escalator) -> int | None:
    """A sum stated for certain lease years first rises after them."""
    last = steps[-1] if steps else None
    if last is None or not isinstance(last.start, int):
        return None
    earliest = last.start + escalator.every_years
    return max(last.end + 1, earliest) if isinstance(last.end, int) else earliest


def _in_own_unit(
    price: Price, known: Price, quantity: Decimal | None, frequency: Frequency
) -> Price | None:
    """Say whether a sum with no unit is a rate or a total, by the rent that it follows."""
    if quantity is None:
        return None if price.per_unit else price
    if price.per_unit or not known.per_unit:
        return price
    is_rate = _is_near(price.amount, known.amount)
    parts = 12 // frequency.months if known.per_annum and not price.per_annum else 1
    if is_rate == any(_is_near(price.amount * n, known.amount * quantity) for n in (1, parts)):
        return replace(price, per_unit=True) if quantity == 1 else None
    return replace(price, per_unit=is_rate)


def _is_credible(new: Price, old: Price, frequency: Frequency) -> bool:
    """A sum far from the old one is more often a misread figure than a new rent."""
    if new.per_unit != old.per_unit or not old.amount:
        return new.amount > 0
    was, now = (one.amount * (frequency.months if one.per_annum else 12) for one in (old, new))
    return was / _PLAUSIBLE_RATIO <= now <= was * _CREDIBLE_RATIO


def _is_near(one: Decimal, other: Decimal) -> bool:
    return one <= other * _PLAUSIBLE_RATIO and other <= one * _PLAUSIBLE_RATIO


def _new_price(
    value: Provision, schedule: Schedule, on: date, often: Frequency | None
) -> Price | None:
    """`often` is the period that the amendment states its sum for, if that is not a year."""
    before, quantity = schedule.price_on(on), schedule.quantity_on(on)
    if often not in (None, schedule.frequency):
        return None
    if isinstance(value, Price):
        price = _in_own_unit(value, before, quantity, schedule.frequency)
        per_annum = value.per_annum or (before.per_annum and not often)
        return price and replace(price, per_annum=per_annum)
    if not isinstance(value, PriceChange) or schedule.escalator or (often and before.per_annum):
        return None
    if value.is_percent:
        return replace(before, amount=before.amount * (1 + value.by / 100))
    is_in_same_unit = value.per_unit == before.per_unit or (
        before.per_unit and abs(value.by) <= before.amount
    )
    return replace(before, amount=before.amount + value.by) if is_in_same_unit else None


def _without_restated(
    prices: set[Price | None], before: Price, quantity: Decimal | None
) -> set[Price | None]:
    """Beside the new rate, an amendment may give the old one, and the total of either."""
    known = [price for price in prices if price]
    rates = [price for price in known if price.per_unit]
    totals = {
        one
        for one in known
        if not one.per_unit and any(_is_same_sum(one, rate, quantity) for rate in rates)
    }
    old = {one for one in known if _is_same_sum(one, before, quantity)}
    return prices - totals - old or prices - totals


def _with_new_quantity(schedule: Schedule, on: date, facts: Facts, doubts: Doubts) -> Schedule:
    stated = [fact for fact in facts if isinstance(fact.value, Quantity | QuantityChange)]
    if not stated:
        return schedule
    before = schedule.quantity_on(on)
    if before is None or not schedule.price_on(on).per_unit:
        if not any(isinstance(fact.value, Price | PriceChange) for fact in facts):
            doubts.append(_doubt(stated[0], "changes the land, but the rent is a flat sum"))
        return schedule
    fitting = [fact for fact in stated if _fits(getattr(fact.value, "unit", ""), schedule.unit)]
    new = set(_new_quantities(fitting, before))
    new = new - {before} or new
    new -= {amount - before for amount in new}  # "12 acres more, 227 in all"
    is_bare_repeat = new == {before} and len(stated) == 1  # the new figure was missed
    if len(new) != 1 or min(new) <= 0 or is_bare_repeat:
        doubts.append(_doubt(stated[0], "does not plainly give one new quantity"))
        return schedule
    return replace(schedule, quantities=(*schedule.quantities, (on, new.pop())))


def _new_quantities(facts: Facts, before: Decimal) -> Iterator[Decimal]:
    yield from (fact.value.amount for fact in _of(Quantity, facts))
    if changes := _of(QuantityChange, facts):
        yield before + sum(fact.value.by for fact in changes)
