"""The rate, the quantity and how often the payment falls due."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from rentaldue.errors import InputError
from rentaldue.readers.terms.figures import UNITS, is_money, measure_after, read_words, value_at
from rentaldue.readers.wording.lexicon import Lexicon, unfamiliar
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Token,
    Tokens,
    at,
    quote,
    quote_each,
    tags,
    tokenise,
)
from rentaldue.records.money import DecimalMark

_SUM = Lexicon("terms.measure", "terms.sum", "common.grammar")
_DUE = Lexicon("terms.due", "common.grammar")
_NAMES_FOLLOW = frozenset({"per", "each", "every", "of", "the", "in", "as"})
_MIXED_NUMBER = re.compile(r"(?<![\d.,])(\d{1,9})[ -](\d{1,3})/([1-9]\d{0,2})\b")
_NEGATIVE = re.compile(r"\W{0,3}[-(]\W{0,3}\d[\d.,]*(\)|$)|\W{0,3}-\W{0,3}\d")


@dataclass(frozen=True, slots=True)
class Figure:
    value: Decimal
    measure: frozenset[str]
    """The kinds of unit that it is stated in."""
    doubt: str = ""


@lru_cache(maxsize=4096)
def read_rate(text: str, per_unit: bool, mark: DecimalMark) -> Figure:
    tokens = _with_units(read_words(text, _SUM), lambda before: before.text == "per")
    numbers = _numbers(text, tokens, "payment rate", "$ 10.00 per net acre")
    best = max(
        numbers,
        key=lambda index: (is_money(tokens, index), bool(measure_after(tokens, index)) == per_unit),
    )
    return _figure(tokens, best, numbers, mark)


def read_quantity(text: str, rate: Figure, mark: DecimalMark) -> Figure:
    def as_decimal(mixed: re.Match[str]) -> str:
        whole, above, below = map(Decimal, mixed.groups())
        return str(whole + above / below).replace(".", mark)

    words = read_words(_MIXED_NUMBER.sub(as_decimal, text), _SUM)
    tokens = _with_units(words, lambda before: before.tag == "number")
    numbers = _numbers(text, tokens, "quantity", "160.00 net acres")
    wanted = "gross" if "gross" in rate.measure else "net"
    preferred = [index for index in numbers if wanted in measure_after(tokens, index)]
    if len(preferred) == 1 and wanted in rate.measure:  # "80 net acres (160 gross)"
        rivals = {"net", "gross"} - {wanted}
        numbers = [index for index in numbers if not rivals & measure_after(tokens, index)]
    return _figure(tokens, (preferred or numbers)[0], numbers, mark)


def doubt_about(figure: Figure, other: Figure | None) -> str:
    """`other` is the rate for a quantity, and the quantity for a rate."""
    if figure.doubt:
        return figure.doubt
    if other is None:
        return "is stated per unit, but the basis is flat" if figure.measure else ""
    for rivals in ({"acre", "hectare", "unit"}, {"net", "gross"}):
        ours, theirs = figure.measure & rivals, other.measure & rivals
        if ours and theirs and not ours & theirs:
            return "is in a different unit from the figure that it multiplies"
    return ""


@lru_cache(maxsize=1024)
def is_yearly(payment_due: str) -> bool:
    tokens = _DUE.tag(tokenise(payment_due))
    return not tokens or ("yearly" in tags(tokens) and not beyond_arithmetic(tokens))


def beyond_arithmetic(tokens: Tokens) -> Token | None:
    """The first word for an escalator, a minimum or the like that is not denied."""
    denied = False
    for token in tokens:
        denied = token.tag == "not" or (denied and not token.after_pause)
        if token.tag in ("beyond", "percent") and not denied:
            return token
    return None


def _with_units(tokens: Tokens, leads_to_unit: Callable[[Token], bool]) -> list[Token]:
    """Where no unit is known, the unknown word in a unit's place is one, as in "per megalitre"."""
    known = tags(tokens) & UNITS
    return [
        token.tagged("unit")
        if not known and token.tag == UNKNOWN and leads_to_unit(at(tokens, index - 1))
        else token
        for index, token in enumerate(tokens)
    ]


def _numbers(text: str, tokens: Tokens, label: str, example: str) -> list[int]:
    numbers = [index for index, token in enumerate(tokens) if token.tag == "number"]
    if not numbers or _NEGATIVE.match(text):
        cause = "is negative" if numbers else "holds no number"
        raise InputError(f"the {label} {quote(text)} {cause}", f"Write it like {example}.")
    return numbers


def _figure(tokens: Tokens, best: int, numbers: list[int], mark: DecimalMark) -> Figure:
    value = value_at(tokens, best, mark)
    doubt = ""
    if word := beyond_arithmetic(tokens) or next((t for t in tokens if t.tag == "date"), None):
        doubt = f"goes beyond the standard's arithmetic at {quote(word.raw)}"
    elif any(value_at(tokens, index, mark) != value for index in numbers):
        doubt = "holds more than one figure"
    elif unknown := unfamiliar(tokens, _NAMES_FOLLOW):
        doubt = f"has wording that was not understood: {quote_each(unknown)}"
    return Figure(value, frozenset(measure_after(tokens, best) or tags(tokens) & UNITS), doubt)
