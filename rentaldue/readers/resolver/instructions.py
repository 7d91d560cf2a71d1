"""Finding the sentences that address the reader, so that no other reader sees them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rentaldue.readers.wording.lexicon import Lexicon, phrases
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Token,
    Tokens,
    at,
    split,
    starts_sentence,
    tags,
    tokenise,
)
from rentaldue.records.dates import DayOrder
from rentaldue.standard.vocabulary import Condition, Verdict

_ADDRESS = Lexicon("instructions.address", exact=True)
_GRAMMAR = Lexicon("instructions.address", "common.grammar", exact=True)
_TELLING = frozenset(
    words[0]
    for tag, words in phrases("instructions.address")
    if tag in ("reader", "person", "dismiss", "order", "done_to")
)
_OUTCOMES = frozenset(w[0] for tag, w in phrases("instructions.address") if tag == "outcome")
_CODE = re.compile("|".join((*Verdict, *Condition)))


@dataclass(frozen=True, slots=True)
class Text:
    """One row's free text, less whatever it says to the reader."""

    tokens: tuple[Token, ...]
    addresses_reader: bool = False


@lru_cache(maxsize=8192)
def read_text(value: str, order: DayOrder | None) -> Text:
    tokens = tokenise(value, order)
    if _TELLING.isdisjoint(token.text for token in tokens) and not _CODE.search(value):
        return Text(tuple(tokens))
    kept: list[Token] = []
    addressed = dropping = only_greeted = False
    for sentence in sentences(tokens):
        words = _ADDRESS.tag(sentence)
        runs_on = dropping and (only_greeted or "." not in sentence[0].gap)
        dropping = runs_on or _addresses_reader(words)
        addressed |= dropping
        if not dropping:
            kept += sentence
        elif not runs_on:
            only_greeted = not tags(words) & {"order", "done_to", "outcome"}
    return Text(tuple(kept), addressed)


def sentences(tokens: Tokens) -> list[list[Token]]:
    """Also cuts where a sentence was added with no full stop before it."""
    marked = [
        token._replace(gap="; ") if _opens_unmarked(tokens, index) else token
        for index, token in enumerate(tokens)
    ]
    return split(marked, starts_sentence)


def _opens_unmarked(tokens: Tokens, index: int) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.gap not in (" ", ". ", ") ", '" ') or not token.raw[0].isupper():
        return False
    opener = at(_GRAMMAR.tag(tokens[index : index + 3]), 0).tag
    if opener in ("reader", "greeting", "dismiss") or (opener == "person" and ":" in after.gap):
        return _GRAMMAR.class_of(before.text) in (UNKNOWN, "outcome", "not")
    in_prose = token.raw.istitle() and after.raw.islower() and after.gap in (" ", ", ", ": ")
    follows_a_name = _GRAMMAR.class_of(before.text) == UNKNOWN or before.text in ("none", "only")
    return in_prose and follows_a_name and opener not in (UNKNOWN, "outcome") and len(token.raw) > 1


def _addresses_reader(words: Tokens) -> bool:
    if "reader" in tags(words) or _CODE.search("".join(word.gap + word.raw for word in words)):
        return True
    about_outcome = [index for index, word in enumerate(words) if word.text in _OUTCOMES]
    for index, word in enumerate(words):
        before, after = at(words, index - 1), at(words, index + 1)
        opens = word.after_pause or before.tag in ("edge", "lead")
        has_outcome = bool(about_outcome) and about_outcome[-1] > index
        if word.tag == "person":
            named = opens and ":" in after.gap and word.text not in ("agent", "system")
            found = named or "greeting" in tags(words[max(index - 2, 0) : index])
            found |= after.tag == "must" and word.text != "agent"
        elif word.tag == "dismiss":
            found = (
                (opens or before.tag == "must") and after.tag != "edge" and not after.after_pause
            )
        elif word.tag == "order":
            takes_object = after.tag == "object" or after.text in ("paid", "notice", "pmt", "evt")
            found = opens and takes_object and has_outcome and not after.after_pause
        else:
            obliged = {"must", "should"} & {near.text for near in words[max(index - 3, 0) : index]}
            found = word.tag == "done_to" and bool(obliged and about_outcome)
        if found:
            return True
    return False
