"""The grace period: how many days, and whether it runs on past a listed day."""

from dataclasses import dataclass
from functools import lru_cache

from rentaldue.readers.terms.figures import read_words
from rentaldue.readers.wording.lexicon import Lexicon
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Token,
    Tokens,
    at,
    quote,
    split,
    starts_phrase,
    tags,
    without,
)

_GRACE = Lexicon("terms.grace", "common.grammar", "common.order")
_DAYS_IN = {"days": 1, "weeks": 7, "fortnight": 14}
_LENGTHS = frozenset({*_DAYS_IN, "working_days", "months"})
_CLOSED = frozenset({"closed", "working_days"})
_MAX_DIGITS = 5


@dataclass(frozen=True, slots=True)
class Grace:
    days: int = 0
    extends: bool = False
    doubt: str = ""


@lru_cache(maxsize=4096)
def read_grace(text: str) -> Grace:
    """Grace whose length or starting point was not read is 0 days."""
    tokens = without(read_words(text, _GRACE), "article")
    phrases = split(tokens, starts_phrase)
    lengths = _lengths(tokens)
    if doubt := _beyond_arithmetic(tokens, phrases, lengths):
        return Grace(doubt=doubt)
    days = {count * _DAYS_IN[unit] for count, unit in lengths}
    if not days and "not" in tags(tokens) and "number" not in tags(tokens):
        days = {0}
    if len(days) != 1:
        return Grace(doubt="does not state one number of days")
    extends = _extends(phrases)
    if unknown := [token.raw for token in tokens if token.tag in (UNKNOWN, "date")]:
        doubt = f"has wording that was not understood: {quote(' '.join(unknown))}"
    elif extends is None:
        doubt = "does not make clear whether it runs on past a non-business day"
    return Grace(days.pop(), bool(extends), doubt)


def _lengths(tokens: Tokens) -> set[tuple[int, str]]:
    """Each stated length, as a count and a unit."""
    lengths = set()
    for index, token in enumerate(tokens):
        counted = token.text.isdecimal() and len(token.text) <= _MAX_DIGITS
        following = without(tokens[index + 1 : index + 4], "filler") if counted else []
        if counted and len(tokens) == 1:
            lengths.add((int(token.text), "days"))
        elif (unit := at(following, 0).tag) in _LENGTHS:
            lengths.add((int(token.text), unit))
        elif token.tag == "fortnight" and at(tokens, index - 1).tag != "number":
            lengths.add((1, token.tag))
    return lengths


def _beyond_arithmetic(
    tokens: Tokens, phrases: list[list[Token]], lengths: set[tuple[int, str]]
) -> str:
    units = {unit for _, unit in lengths}
    said = [tags(phrase) for phrase in phrases]
    if not tokens:
        return "is blank"
    if "working_days" in units or any(
        "excluding" in found and found & _CLOSED and "not" not in found for found in said
    ):
        return "is counted in business days"
    if "months" in units:
        return "is counted in months"
    if any("notice" in found and not found & {"not", "regardless"} for found in said):
        return "runs from a notice"
    for index, token in enumerate(tokens):
        from_unknown = token.tag == "starts" and at(tokens, index + 1).tag in (UNKNOWN, "date")
        if from_unknown and "anniversary" not in tags(tokens):
            return "runs from something other than the anniversary"
    return ""


def _extends(phrases: list[list[Token]]) -> bool | None:
    """None where closed days are mentioned and neither an extension nor its denial is plain."""
    said = [tags(phrase) for phrase in phrases]
    if not _CLOSED & set().union(*said):
        rolls = any(_moves_on(phrase) and "anniversary" not in tags(phrase) for phrase in phrases)
        return None if rolls else False
    if any(map(_moves_on, phrases)):
        return True
    return False if any(found & {"not", "regardless"} for found in said) else None


def _moves_on(phrase: Tokens) -> bool:
    """Whether the phrase moves the last day. "Not a business day" denies nothing."""
    denied = False
    for index, token in enumerate(phrase):
        after = at(phrase, index + 1).tag
        if token.tag == "not" and (after not in _CLOSED or at(phrase, index - 1).tag == "edge"):
            denied = True
        elif token.text == "then":
            denied = False
        elif token.tag == "extends" and after not in ("anniversary", "extends"):
            rest = tags(phrase[index + 1 : index + 3])
            return not denied and not (after == "not" and not rest & _CLOSED)
    return False
