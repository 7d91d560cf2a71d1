"""Comparing the names of parties and places, as clerks shorten them and banks cut them off."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache

from rentaldue.readers.wording.lexicon import Lexicon
from rentaldue.readers.wording.tokens import Token, Tokens, split, tags, tokenise

PARTY = Lexicon("names.party", exact=True)
_SEVERAL = Lexicon("names.payee", exact=True)
_VOWELS = re.compile(r"(?<=.)[aeiou]")
_MOST_WORDS = 12
_MISSPELT = 0.85
"""Names whose letters agree to this share may be one name, mistyped."""


class Likeness(IntEnum):
    DIFFERENT = 0
    SIMILAR = 1
    SAME = 2
    IDENTICAL = 3


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...]
    """Without legal forms such as Ltd."""
    telling: tuple[str, ...]
    """The words that few other names would share."""
    forms: frozenset[str]

    @classmethod
    def of(cls, tokens: Iterable[Token]) -> "Name":
        return _name(tuple(word for token in tokens for word in token.text.split()))


@lru_cache(maxsize=8192)
def _name(spelt: tuple[str, ...]) -> Name:
    tagged = PARTY.tag(tokenise(" ".join(spelt[:_MOST_WORDS])))
    words = [token for token in tagged if token.tag != "legal" and token.text.isalnum()]
    telling = [token for token in words if token.tag != "trade"] or words
    return Name(
        tuple(token.text for token in words),
        tuple(token.text for token in telling),
        frozenset(token.text.replace(" ", "") for token in tagged if token.tag == "legal"),
    )


def shortens(written: str, word: str) -> bool:
    """Whether `written` is the word, its opening letters, or the word with vowels left out."""
    if written == word or written.isdecimal() or word.isdecimal():
        return written == word
    if word.startswith(written) or written == word + "s":
        return PARTY.class_of(word) != "variant" or len(written) == 1 or len(word) > 4
    letters = iter(word)
    contracted = len(_VOWELS.findall(written)) < len(_VOWELS.findall(word))
    return written[0] == word[0] and contracted and all(letter in letters for letter in written)


def outline(word: str) -> str:
    """What a word keeps when it is shortened: its first letter and next consonants."""
    return word if word.isdecimal() else _VOWELS.sub("", word)[:4]


@lru_cache(maxsize=8192)
def compare(written: Name, party: Name) -> Likeness:
    if not written.words or not party.words:
        return Likeness.DIFFERENT
    if written.words == party.words:
        return Likeness.IDENTICAL if written.forms == party.forms else Likeness.SAME
    missing, extra = list(party.words), []
    for word in sorted(written.words, key=len, reverse=True):
        match = next((full for full in missing if shortens(word, full) or shortens(full, word)), "")
        if match:
            missing.remove(match)
        else:
            extra.append(word)
    if len(extra) == 1 and _is_cut_off_form(extra[0], written):
        extra = []
    lost = [word for word in missing if word in party.telling and len(word) > 1]
    extra = [word for word in extra if len(word) > 1 or missing or word.isdecimal()]
    letters, full = "".join(written.words), "".join(party.words)
    cut_off = len(letters) >= 12 and (full.startswith(letters) or letters == full)
    if (cut_off and not _loses_variant(lost, letters)) or (not extra and not lost and letters[3:]):
        return Likeness.SAME
    foreign = [word for word in extra if word in written.telling]
    shared = len(lost) < len([word for word in party.telling if len(word) > 1])
    initials = "".join(word[0] for word in party.words)
    if (shared and not (lost and foreign)) or initials.startswith(written.words[0][:9]) > (
        len(written.words[0]) < 2
    ):
        return Likeness.SIMILAR
    misspelt = SequenceMatcher(None, "".join(written.telling), "".join(party.telling))
    if misspelt.quick_ratio() >= _MISSPELT and misspelt.ratio() >= _MISSPELT:
        return Likeness.SIMILAR
    return Likeness.DIFFERENT


def _is_cut_off_form(word: str, written: Name) -> bool:
    forms = ("llc", "ltd", "limited", "incorporated", "company", "corporation", "lp", "pty")
    return word == written.words[-1] and any(form.startswith(word) for form in forms)


def _loses_variant(lost: list[str], letters: str) -> bool:
    """A name short enough to fit a bank's field did not lose its "II" or "North" there."""
    return len(letters) < 16 and any(PARTY.class_of(word) == "variant" for word in lost)


@lru_cache(maxsize=1024)
def parties_in(counterparty: str) -> tuple[Name, ...]:
    """The counterparty's name, then each member's if it is several parties."""
    tokens = tokenise(counterparty)
    members = [Name.of(part) for part in _members(tokens)]
    several = len(members) > 1 or "several" in tags(_SEVERAL.tag(tokens))
    return (Name.of(tokens), *members) if several else (Name.of(tokens),)


def _members(tokens: Tokens) -> list[list[Token]]:
    """ "Smith & Jones Ltd" and "Alder Land & Grain" are one party; "Ann and Bo Smith" are two."""
    tokens = [token for token in _SEVERAL.tag(tokens) if token.tag != "several"]
    tagged = PARTY.tag([token.tagged("unknown") for token in tokens])
    parts = split(
        tagged, lambda _, token: token.text in ("and", "&") or bool({*token.gap} & {*",;/"})
    )
    only_people = not any(map(_ends_like_a_firm, parts))
    members: list[list[Token]] = []
    for part in parts:
        name = Name.of(part)
        names_someone = any(token.tag == "unknown" for token in part)
        joined_by_and = part[0].text in ("and", "&") or ";" in part[0].gap
        complete = bool(members) and (
            _ends_like_a_firm(members[-1]) or len(Name.of(members[-1]).words) > 1
        )
        if not members or (
            names_someone
            and part[0].text not in ("as", "a", "trustee")
            and len(name.words) > 1
            and (
                (complete and (joined_by_and or len(parts) > 2)) or (only_people and joined_by_and)
            )
        ):
            members.append(part)
        else:
            members[-1] += part
    return members


def _ends_like_a_firm(part: Tokens) -> bool:
    return part[-1].tag in ("legal", "trade")
