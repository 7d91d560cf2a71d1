"""The new rate or quantity that an amendment's description states."""

from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from itertools import accumulate

from rentaldue.errors import InputError
from rentaldue.readers.terms.figures import (
    AREAS,
    UNITS,
    currency_in,
    is_money,
    measure_after,
    read_words,
    value_at,
)
from rentaldue.readers.terms.sums import Figure, doubt_beyond
from rentaldue.readers.wording.lexicon import Lexicon, stem, unfamiliar
from rentaldue.readers.wording.tokens import Tokens, at, split, starts_phrase, tags, without
from rentaldue.records.money import DecimalMark, same_currency
from rentaldue.records.obligation import Event, EventKind, Obligation

_AMENDMENT = Lexicon("terms.amendment", "terms.measure", "common.grammar", typos=True)
_CUES = {"new": "new", "replaced_by": "new", "old": "old", "change": "change"}
_CUES_AFTER = {"kept": "new", "replaced_by": "old", "change": "change"}
_GLUE = ("", "/", "-")
_TIMES = ("year", "annum", "annual", "anniversary", "thereafter")
_REACH = 6
"""How many words may stand between a figure and the word that gives its role."""
_LARGEST_RISE = 10
"""A sum with no unit, at this many times the old rate, is more likely the year's total."""


def read_new_value(
    event: Event, obligation: Obligation, replaced: Figure, earlier: Collection[Decimal]
) -> tuple[Decimal | None, str]:
    """The value, if one was read, and any doubt. `earlier` holds the values that it may replace."""
    tokens = read_words(event.description, _AMENDMENT, obligation.day_order)
    is_rate = event.kind is EventKind.RATE_AMENDMENT
    try:
        figures = [
            index
            for index in _figures(tokens, is_rate, replaced)
            if not (is_rate and _may_be_a_total(tokens, index, obligation.decimal_mark, replaced))
        ]
        stated = _stated_values(tokens, figures, obligation, earlier)
    except InputError:
        return None, "has a figure whose separators are ambiguous"
    if len(stated) != 1:
        return None, "does not state one new value"
    ((value, index),) = stated.items()
    if not _role(tokens, index) and not _stands_alone(tokens, index):
        return None, "does not say whether its figure is the new value or the change"
    measure = measure_after(tokens, index)
    if is_rate and not same_currency(*map(currency_in, (event.description, obligation.rate))):
        return None, "is in another currency"
    if (measure | replaced.measure) >= AREAS or (measure & AREAS and not obligation.per_unit):
        return None, "is in a different unit from the figure that it replaces"
    return value, _doubt_about_steps(tokens[index:]) if is_rate else ""


def _stated_values(
    tokens: Tokens, figures: list[int], obligation: Obligation, earlier: Collection[Decimal]
) -> dict[Decimal, int]:
    """Each value that may be the new one, with where it stands."""
    roles: dict[str, dict[Decimal, int]] = defaultdict(dict)
    for index in figures:
        value, role = value_at(tokens, index, obligation.decimal_mark), _role(tokens, index)
        roles[role or ("old" if value in earlier else "")][value] = index
    outside = {v: index for v, index in roles[""].items() if "(" not in tokens[index].gap}
    roles[""] = outside or roles[""]
    # In "Tract 5 (25 acres) added", the figure has no role of its own, but is not the whole.
    parts = any("change" in tags(tokens[index : index + 3]) for index in roles[""].values())
    stated = roles["new"] or ({} if parts else roles[""])
    fresh = {value: index for value, index in stated.items() if value not in earlier}
    # To restate an earlier value is rare, so it is believed only where no other figure stands.
    return fresh if len(stated) > 1 or roles[""].keys() - stated.keys() else stated


def _figures(tokens: Tokens, is_rate: bool, replaced: Figure) -> list[int]:
    """Where the numbers of the right kind stand: sums for a rate, measures for a quantity."""
    numbers = [
        index
        for index, token in enumerate(tokens)
        if token.tag == "number" and at(tokens, index + 1).tag != "percent"
    ]
    sums = [index for index in numbers if is_money(tokens, index)]
    if is_rate and sums:
        rates = [i for i in sums if measure_after(tokens, i) and _role(tokens, i) in ("new", "")]
        # A sum with no unit, after the new rate, is the total that it comes to.
        return [index for index in sums if not (replaced.measure and rates and index > rates[-1])]
    plain = [i for i in numbers if not is_money(tokens, i) and not _is_label(tokens, i)]
    if "net" in replaced.measure:
        return [index for index in plain if "gross" not in measure_after(tokens, index)]
    return plain


def _may_be_a_total(tokens: Tokens, index: int, mark: DecimalMark, rate: Figure) -> bool:
    lacks_its_unit = bool(rate.measure) and not measure_after(tokens, index)
    return lacks_its_unit and value_at(tokens, index, mark) >= rate.value * _LARGEST_RISE


def _stands_alone(tokens: Tokens, index: int) -> bool:
    """Whether nothing in a figure's phrase could make it a change, as in "40 acres expired"."""
    if any(t.tag == "number" and _role(tokens, i) == "old" for i, t in enumerate(tokens)):
        return True
    phrases = split(tokens, starts_phrase)
    ends = accumulate(map(len, phrases))
    phrase = next(phrase for phrase, end in zip(phrases, ends, strict=True) if end > index)
    return "moves" not in tags(phrase) and not any(w.raw.islower() for w in unfamiliar(phrase))


def _is_label(tokens: Tokens, index: int) -> bool:
    """Whether the number is a year, an ordinal, or part of a name such as "Tr. 5" or "NW/4"."""
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if after.tag in UNITS and not after.after_pause and token.gap not in ("/", "-"):
        return False
    is_year = len(token.text) == 4 and token.text.isdecimal() and token.text[:2] in ("19", "20")
    joined = (index and token.gap in _GLUE) or after.gap in _GLUE
    cue = at(tokens, index - 2) if before.text == "of" else before
    cued = (
        cue.tag in (*_CUES, "kept")
        or before.tag in AREAS
        or "." in token.text
        or measure_after(tokens, index)
    )
    return bool(is_year or joined or not cued)


def _role(tokens: Tokens, index: int) -> str:
    """Whether the figure is the new value, the old, or the change; empty if nothing says."""
    before, after = _cue(tokens, index, -1), _cue(tokens, index, 1)
    if _is_a_difference(tokens, index):
        return "change"
    if after == "replaced_by" or (after == "kept" and before != "old"):
        return _CUES_AFTER[after]
    return _CUES.get(before) or ("new" if before == "kept" else _CUES_AFTER.get(after, ""))


def _is_a_difference(tokens: Tokens, index: int) -> bool:
    """True of "$ 2 more", "3 acres short" and "the 40 acre tract"."""
    after = at(tokens, index + 1)
    beyond_unit = at(without(tokens[index + 1 : index + 5], *UNITS, "plain", "article"), 0)
    return (
        (after.tag == "change" and not after.after_pause)
        or (beyond_unit.tag == "difference" and not beyond_unit.after_pause)
        or (at(tokens, index - 1).text == "the" and after.text in AREAS)
    )


def _cue(tokens: Tokens, index: int, step: int) -> str:
    """The class of the nearest telling word on one side, within the figure's own phrase."""
    for near in range(index + step, index + step * (_REACH + 1), step):
        token, left = at(tokens, near), min(near, near - step)
        right = at(tokens, left + 1)
        cut = starts_phrase(at(tokens, left), right) and right.gap.strip() not in (":", "-")
        if cut or token.tag in ("number", "edge") or token.text == "and":
            break
        if token.tag in _CUES or token.tag == "kept":
            return token.tag
    return ""


def _doubt_about_steps(after_value: Tokens) -> str:
    """A percentage may only say how the value was reached. Beside a time, it is an escalator."""
    recurs = any(stem(token.text) in _TIMES for token in after_value)
    return doubt_beyond(without(after_value, "date", *(() if recurs else ("percent",))))
