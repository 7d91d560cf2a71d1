"""Word tables: each gives the words and phrases of one kind of text a class."""

import re
import tomllib
from collections.abc import Container, Iterator
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from rentaldue.readers.wording.tokens import UNKNOWN, Token, Tokens, joined

_SUFFIXES = ("able", "ment", "ing", "ion", "ed", "ly")
_VOWELS = "aeiou"
_RESPELT_LENGTHS = range(5, 16)
_SHORTEST_STEM = 3
_LOST_ITS_E = re.compile(r"[^aeiou][aeiou][^aeiouwxy]")


class Lexicon:
    """Reads tables named `file.table`. Where two classes hold one entry, the earlier has it.

    In a table, spaces part the entries, `-` joins the words of a phrase, and `|` parts the
    choices for one word. An entry stands for its regular inflections too, unless `exact`. With
    `typos`, an unknown word in lower case is read as a known one that is one slip away.
    """

    def __init__(self, *tables: str, exact: bool = False, typos: bool = False) -> None:
        self._tables = tables
        self._key = in_full if exact else stem
        self._respell = lru_cache(maxsize=8192)(self._respelling) if typos else None

    def tag(self, tokens: Tokens) -> list[Token]:
        """Give each known word its class. The longest known phrase becomes one token."""
        if self._respell:
            tokens = [self._respell(token) if token.raw.islower() else token for token in tokens]
        keys = [self._key(token.text) for token in tokens]
        tagged, start = [], 0
        while start < len(tokens):
            token, end, tag = tokens[start], start + 1, ""
            if keys[start] in self._entries:
                end, tag = self._longest_entry(tokens, keys, start)
                token = token if end == start + 1 else joined(tokens[start:end])
            tagged.append(token.tagged(tag) if tag else token)
            start = end
        return tagged

    def class_of(self, word: str) -> str:
        return self._entries.get(self._key(word)) or UNKNOWN

    def _longest_entry(self, tokens: Tokens, keys: list[str], start: int) -> tuple[int, str]:
        phrase, end, best = keys[start], start + 1, (start + 1, "")
        while tokens[end - 1].tag in (UNKNOWN, "number") and phrase in self._entries:
            if tag := self._entries[phrase]:
                best = end, tag
            if end == len(tokens) or _parts_phrase(tokens[end]):
                break
            phrase, end = f"{phrase} {keys[end]}", end + 1
        return best

    def _respelling(self, token: Token) -> Token:
        word = token.text
        if token.tag != UNKNOWN or len(word) not in _RESPELT_LENGTHS:
            return token
        if self._key(word) in self._words or is_ordinary(word):
            return token
        slips = list(_one_slip_from(word))
        known = {self.class_of(slip): slip for slip in slips}
        known.pop(UNKNOWN, None)
        meant = list(known.values()) or [slip for slip in slips if is_ordinary(slip)][:1]
        return token._replace(text=meant[0]) if len(meant) == 1 else token

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(" ".join(self._entries).split())

    @cached_property
    def _entries(self) -> dict[str, str]:
        """Classes by phrase. The opening words of a phrase are here too, with no class."""
        entries: dict[str, str] = {}
        for name in self._tables:
            for tag, words in phrases(name):
                keys = [self._key(word) for word in words]
                for length in range(1, len(keys)):
                    entries.setdefault(" ".join(keys[:length]), "")
                phrase = " ".join(keys)
                entries[phrase] = entries.get(phrase) or tag
        return entries


def _one_slip_from(word: str) -> Iterator[str]:
    """A letter left out, doubled or swapped, or a wrong vowel. The first letter is trusted."""
    for cut in range(1, len(word)):
        head, letter, tail = word[:cut], word[cut], word[cut + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield from (head + added + letter + tail for added in ascii_lowercase)
        if letter in _VOWELS or letter == head[-1]:
            yield head + tail
        if letter in _VOWELS:
            yield from (head + vowel + tail for vowel in _VOWELS)


def table(name: str) -> dict[str, Any]:
    file, _, heading = name.partition(".")
    return dict(_read(file)[heading])


def phrases(name: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for tag, entries in table(name).items():
        for entry in entries.split():
            for words in product(*(word.split("|") for word in entry.split("-"))):
                yield tag, words


def opening_words(name: str, *classes: str) -> frozenset[str]:
    return frozenset(words[0] for tag, words in phrases(name) if tag in classes)


def in_full(word: str) -> str:
    return _shorthand().get(word, word)


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Release, releases, released and releasing come out alike. The result need not be a word."""
    word = in_full(word)
    if len(word) <= _SHORTEST_STEM or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")):
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    for suffix in _SUFFIXES:
        shortest = _SHORTEST_STEM + (suffix not in ("ing", "ed"))
        if word.endswith(suffix) and len(word) - len(suffix) >= shortest:
            word = word.removesuffix(suffix)
            break
    else:
        suffix = ""
    if len(word) > _SHORTEST_STEM + 1:
        word = word.removesuffix("e")
    elif suffix in ("ing", "ed") and _LOST_ITS_E.fullmatch(word):
        word += "e"  # "mined" is "mine", which must stay apart from "min"
    return word[:-1] if len(word) > _SHORTEST_STEM and word[-1] == word[-2] else word


@cache
def _shorthand() -> dict[str, str]:
    return {words[0]: full for full, words in phrases("ordinary.shorthand")}


@lru_cache(maxsize=65536)
def is_ordinary(word: str) -> bool:
    """Whether a word is harmless wherever a reader's own table has nothing to say of it."""
    return _ORDINARY.class_of(word) != UNKNOWN


def unfamiliar(tokens: Tokens, names_follow: Container[str] = ()) -> list[Token]:
    """The words that neither the reader's table nor the list of ordinary words knows.

    After a word in `names_follow`, such as the "by" of "paid by drawee bank", an unknown word only
    names a thing.
    """
    found, naming = [], False
    for token in tokens:
        naming &= not token.after_pause
        if token.tag == UNKNOWN and not naming and not is_ordinary(token.text):
            found.append(token)
        naming = token.text in names_follow or (naming and token.tag not in ("plain", "not"))
    return found


def _parts_phrase(token: Token) -> bool:
    return token.after_pause or (". " in token.gap and token.raw.istitle())


@cache
def _read(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{file}.toml").read_text(encoding="utf-8"))


_ORDINARY = Lexicon("ordinary.words")
