"""The grace period: how many days, and whether it runs on past a listed day."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rentaldue.readers.terms.figures import read_words
from rentaldue.readers.wording.lexicon import Lexicon, unfamiliar
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Token,
    Tokens,
    at,
    quote_each,
    split,
    starts_phrase,
    tags,
    without,
)

_GRACE = Lexicon("terms.grace", "common.grammar", "common.order", typos=True)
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
    start = _starting_point(tokens)
    if unknown := [start] if start else _strange_words(tokens):
        doubt = f"has wording that was not understood: {quote_each(unknown)}"
    elif extends is None:
        doubt = "does not make clear whether it runs on past a non-business day"
    return Grace(days.pop(), bool(extends), doubt)


def _strange_words(tokens: Tokens) -> list[Token]:
    """Less names, and words that say where the wording is from, as in "per abstract"."""
    labels = {before for before, token in pairwise(tokens) if ":" in token.gap}
    strange = unfamiliar(tokens, ("per", "in", "see", "by", "under"))
    return [word for word in strange if word not in labels and not word.raw[:2].istitle()]


def _lengths(tokens: Tokens) -> set[tuple[int, str]]:
    """Each stated length, as a count and a unit."""
    lengths = set()
    for index, token in enumerate(tokens):
        counted = token.text.isdecimal() and len(token.text) <= _MAX_DIGITS
        following = without(tokens[index + 1 : index + 4], "filler") if counted else []
        if counted and (
            len(tokens) == 1
            or (at(tokens, index - 1).text in ("+", "plus", "net") and not following)
        ):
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
    if "date" in tags(tokens):
        return "names a date"
    if "months" in units:
        return "is counted in months"
    if any(map(_awaits_notice, phrases)):
        return "runs from a notice"
    start = _starting_point(tokens)
    if start and start.raw.islower():
        return "runs from something other than the anniversary"
    return ""


def _awaits_notice(phrase: Tokens) -> bool:
    """False of "no notice needed" and of "whether demanded or not"."""
    said = [token.tag for token in phrase]
    if "notice" not in said or phrase[-1].text == "not":
        return False
    return not {"not", "regardless"} & set(said[: said.index("notice")])


def _starting_point(tokens: Tokens) -> Token | None:
    """What grace runs from, if not the anniversary. With a capital, it may be a name for that."""
    telling = [token for token in without(tokens, "filler") if token.text != "of"]
    for token, start in pairwise(telling):
        if (token.tag == "starts" or token.text == "following") and start.tag == UNKNOWN:
            return None if "anniversary" in tags(tokens) else start
    return None


def _extends(phrases: list[list[Token]]) -> bool | None:
    """None where neither an extension past a closed day nor its denial is plain."""
    said = {token.tag for phrase in phrases for token in phrase}
    moves_on = any(map(_moves_on, phrases))
    if not said & _CLOSED:
        return None if moves_on and "extends" in said else False
    return moves_on or (False if said & {"not", "regardless"} else None)


def _moves_on(phrase: Tokens) -> bool:
    """Whether the phrase moves the last day. "Not a business day" denies nothing."""
    denied = False
    for index, token in enumerate(phrase):
        before, after = at(phrase, index - 1), at(phrase, index + 1)
        if token.tag == "not":
            denied |= (after.tag not in _CLOSED and after.text != "one") or token.text == "no"
        elif token.text == "then":
            denied = False
        elif token.tag == "extends" or (token.tag == "next" and before.tag not in _DAYS_IN):
            following = [word.tag for word in phrase[index + 1 : index + 4]]
            withdrawn = "not" in following and not _CLOSED.intersection(following)
            return not (denied or withdrawn or "anniversary" in following[:2])
        elif token.tag == "next" and after.tag in _CLOSED:
            return not denied
    return False
