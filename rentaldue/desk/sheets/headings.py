"""Deciding which heading holds which column."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache

from rentaldue.desk.sheets.columns import Column, Schema

Places = dict[str, list[int]]
"""By column, the positions of its headings. Only a reference or a note has several."""

JOINED = ("reference", "register note")
"""Columns that take every heading of theirs, since a lease's id may be in any one."""

_SPELT = {"number": "no", "num": "no", "nbr": "no", "nr": "no", "cheque": "check", "chq": "check",
          "amt": "amount", "dt": "date"}  # fmt: skip


def place_columns(
    schema: Schema, headings: Sequence[str], named: Mapping[str, Sequence[str]]
) -> tuple[Places, Places]:
    """The columns that were found, and those for which several headings fit equally well.

    `named` comes from the user's mapping, and beats every synonym.
    """
    free = {at: words for at, heading in enumerate(headings) if (words := words_of(heading))}
    found: Places = {}
    for name, given in named.items():
        folded = [heading.casefold() for heading in headings]
        found[name] = [folded.index(one.casefold()) for one in given if one.casefold() in folded]
    open_columns = [column for column in schema.columns if column.name not in named]
    for column in open_columns:
        if column.telling and column.name not in free.values():
            spelt = {at: words_of(re.sub(r"[()\[\]]", " ", headings[at])) for at in free}
            told = [at for at, words in spelt.items() if re.fullmatch(column.telling, words)]
            if len(told) == 1:
                found[column.name] = told
    for match in (_by_synonym, _by_hint):
        for column in open_columns:
            taken = {at for places in found.values() for at in places}
            left = {at: words for at, words in free.items() if at not in taken}
            if column.name not in found and (places := match(column, left)):
                found[column.name] = places
    _borrow_description_as_payee(found, free, named)
    if bare := [at for at in found.get("amount", ()) if "(" not in headings[at]]:
        found["amount"] = bare  # not Amount (LCY), its conversion
    rivals = {
        name: at for name, at in found.items() if len(at) > 1 and name not in (*JOINED, *named)
    }
    return {name: places for name, places in found.items() if places}, rivals


def missing_columns(schema: Schema, found: Places) -> list[str]:
    present = {*found, "amount"} if found.keys() & {"debit", "credit"} else set(found)
    return [one.name for one in schema.columns if one.required and one.name not in present]


def is_known(schema: Schema, heading: str) -> bool:
    name = words_of(heading).replace(" ", "")
    return any(name in _ranks(column) for column in schema.columns)


def words_of(heading: str) -> str:
    """A heading in plain lower-case words: `ChequeNumber (bank)` gives `check no`."""
    plain = (
        unicodedata.normalize("NFKD", heading[:80]).replace("#", " no ").replace("$/", "rate per ")
    )
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold()
    plain = re.sub(r"[\u0300-\u036f]|(?<=.)[(\[].*[)\]]", "", plain)
    return " ".join(_SPELT.get(word, word) for word in re.findall(r"[^\W_]+|[√✓]", plain))


@cache
def _ranks(column: Column) -> dict[str, int]:
    own, *names = (
        words_of(name).replace(" ", "") for name in (column.name, *column.synonyms.split(","))
    )
    return {own: -1} | {name: names.index(name) for name in names}


def _by_synonym(column: Column, headings: Mapping[int, str]) -> list[int]:
    ranks = _ranks(column)
    fits = {
        at: ranks[name]
        for at, words in headings.items()
        if (name := re.sub(" (usd|cad|aud|gbp|eur)$| ", "", words)) in ranks
    }
    best = min(fits.values(), default=0)
    return sorted(
        (at for at in fits if fits[at] == best or column.name in JOINED), key=fits.__getitem__
    )


def _by_hint(column: Column, headings: Mapping[int, str]) -> list[int]:
    return [at for at, words in headings.items() if column.hint and re.search(column.hint, words)]


def _borrow_description_as_payee(
    found: Places, headings: Mapping[int, str], named: Mapping[str, Sequence[str]]
) -> None:
    """Xero and some banks have no payee column: Description holds the name, beside a Reference."""
    references = found.get("reference", [])
    if "payee" not in found and "reference" not in named and len(references) > 1:
        for at in references:
            if headings[at] == "description":
                found["payee"] = [at]
                return
