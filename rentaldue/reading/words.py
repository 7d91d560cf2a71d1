"""Reading one text into facts. Each sentence ends as a fact, as harmless, or as `Unread`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rentaldue.reading.aliases import read_aliases
from rentaldue.reading.cells import spelt_out, unknown_words
from rentaldue.reading.clauses import read_relief
from rentaldue.reading.closed_days import read_closed_days
from rentaldue.reading.diaries import ends_later, own_start, sort_told
from rentaldue.reading.due_phrases import take_from_rent, take_grace, take_signing
from rentaldue.reading.events import (
    UNKNOWN_KIND,
    Sort,
    amends_something_else,
    read_happening,
    sort_of,
)
from rentaldue.reading.instructions import apart_from_instructions
from rentaldue.reading.remarks import read_loose_ends, read_remark, read_status
from rentaldue.reading.sentences import split_sentences
from rentaldue.reading.shapes import Shape, either, shape_of
from rentaldue.reading.sums import read_quantity, read_sums
from rentaldue.reading.timing import PAID_UP, read_due, read_grace, read_term
from rentaldue.reading.transfers import read_parties
from rentaldue.reading.variations import read_variations
from rentaldue.standard.dates import DayOrder
from rentaldue.standard.facts import Fact, Source
from rentaldue.standard.money import DecimalMark
from rentaldue.standard.parties import Agent, Alias, OtherName, Successor, Transfer
from rentaldue.standard.provisions import (
    Covers,
    Ending,
    Instruction,
    PriceChange,
    Provision,
    Quantity,
    QuantityChange,
    TermField,
    Topic,
    Unread,
)
from rentaldue.standard.schedule import Frequency, Price, Step

Facts = tuple[Fact[Provision], ...]

MAY_EXPLAIN = Unread(Topic.LIFE, "was not understood, and may explain an unpaid rent")
"""Words that name no change, and may yet be one. It matters only to rent that is overdue."""
WHO_IS_PAID = Unread(Topic.PAYEE, "does not say who is now paid")

_CACHED_TEXTS = 16_384
_BLANK = "|none|nil|no|na|not applicable|none on file"
_HEADING = r"(?:CITE )?(?:\w+ )?RENT (?:escalat(?:ion|or)s?|adjustments?|increases?|reviews?)"
_ONLY_OUR_SIDE = "^(?:lessee|tenant|our) ~5 to our (?:affiliate|subsidiary|parent|project company)"
_CLERKS_INITIALS = re.compile(r" (?:-[A-Za-z]{2,4}|\((?:[A-Z]{2,3}|[a-z]{3})\))\.?$")
_IN_A_FIRMS_NAME = re.compile(r"\((\w{2,12})\)(?= (?i:ltd|limited|inc|llc|plc)\b)")  # "(Pty) Ltd"
_OF_SUMS = (TermField.RATE, TermField.ESCALATOR, TermField.MINIMUM)
_WHOLE_CELL_READERS = {
    TermField.QUANTITY: read_quantity,
    TermField.FREQUENCY: read_due,
    TermField.DUE: read_due,
    TermField.GRACE: read_grace,
    TermField.TERM: read_term,
    TermField.STATUS: read_status,
}
_ONLY_IF_AGREED = "(?:only )?by (?:mutual |written )?agreement(?: only)?"
_NO_TERM = either(rf"""
    {_BLANK}|no (?:escalat|minim|increa|rise|bump)\w+
    (?:flat|fixed)(?: RENT)?(?: (?:for|throughout) (?:the )?(?:whole |entire )?(?:term|lease))?
""")


@lru_cache(maxsize=_CACHED_TEXTS)
def read_words(
    text: str, field: TermField, order: DayOrder | None = None, mark: DecimalMark = "."
) -> Facts:
    """The facts in a register's cell or a file's row. A bare value means what its field does."""
    sentences, instructions = _apart_from_instructions(text)
    words = " ".join(sentences)
    if not words.strip("-\u2013\u2014 "):
        return instructions
    if field in (TermField.CLAUSE, TermField.NOTE):
        facts = [*_prose(sentences, field, order, mark), *_parties(words, order)]
        if field is TermField.CLAUSE:  # only the note gives an alias
            facts = [fact for fact in facts if not isinstance(fact.value, Alias)]
    else:
        shape = shape_of(spelt_out(" ; ".join(sentences), field, order), order, mark)
        found = take_grace(shape) if field is TermField.DUE else []
        found += _cell(words, shape.copy(), field, order)
        if found and not any(isinstance(value, Unread) for value in found):
            found += unknown_words(shape, field)
        facts = _quoting(words, found)
    return (*facts, *instructions)


@lru_cache(maxsize=_CACHED_TEXTS)
def read_event(
    kind: str, description: str, order: DayOrder | None = None, mark: DecimalMark = "."
) -> Facts:
    """What an event does. The caller supplies its dates where a fact has none."""
    sentences, instructions = _apart_from_instructions(description)
    words = " ".join(sentences)
    heading = shape_of(kind.replace("_", " "))
    shape = shape_of(" ; ".join(sentences), order, mark)
    sort = sort_of(heading) or sort_told(shape)
    if sort is Sort.TRANSFER:
        facts = _change_of_party(kind, words, order)
    elif sort is None or sort is Sort.REMARK:
        facts = [*_prose(sentences, TermField.NOTE, order, mark), *_parties(words, order)]
        says_nothing = all(isinstance(fact.value, Alias) for fact in facts)
        if sort is None and says_nothing and (doubts := _doubt_of_its_kind(heading, shape)):
            facts = _quoting(f"{kind}: {words}" if kind else words, doubts)
    else:
        facts = _quoting(words or kind, read_happening(sort, heading, shape))
        if sort is Sort.AMENDMENT and not facts:
            facts = list(_prose(sentences, TermField.NOTE, order, mark))
        if sort is Sort.AMENDMENT and not facts and not amends_something_else(shape):
            facts = _quoting(words or kind, [Unread(Topic.AMOUNT, "does not say what it changes")])
        facts = _with_its_day(facts, words, shape)
    return (*facts, *instructions)


def _doubt_of_its_kind(kind: Shape, description: Shape) -> list[Unread]:
    """For an event of no known kind, in whose words nothing was found."""
    sort = sort_of(description)
    if sort is Sort.REMARK and kind.is_only(r"other|misc\w*|general|"):
        return []
    return [MAY_EXPLAIN if sort is None and not kind.text else UNKNOWN_KIND]


def _with_its_day(facts: list[Fact[Provision]], words: str, shape: Shape) -> list[Fact[Provision]]:
    """An event may be dated when it was signed or noted, and take effect on another day."""
    values = [fact.value for fact in facts]
    if Ending() in values and ends_later(shape):
        return _quoting(words, [Unread(Topic.LIFE, "does not say on which day the agreement ends")])
    changes = (isinstance(one, Price | PriceChange | Quantity | QuantityChange) for one in values)
    if Ending() in values or any(changes):
        return facts + _quoting(words, own_start(shape))
    return facts


def _change_of_party(kind: str, words: str, order: DayOrder | None) -> list[Fact[Provision]]:
    """A description that gives only names leans on its kind, as in "Name change: Ann Diaz"."""
    if shape_of(words).has(_ONLY_OUR_SIDE):
        return []
    for text in (words, f"{kind.lower()}: {words}"):
        facts = _parties(text, order)
        if any(_names_a_party(fact.value, text is words) for fact in facts):
            return list(facts)
    return _quoting(words or kind, [WHO_IS_PAID])


def _names_a_party(value: Provision, is_stated: bool) -> bool:
    if isinstance(value, Transfer):
        return is_stated or bool(value.successors)
    return isinstance(value, OtherName | Unread)


def _apart_from_instructions(text: str) -> tuple[Sequence[str], Facts]:
    sentences, instructions = apart_from_instructions(text)
    return sentences, tuple(Fact(Instruction(), Source(words)) for words in instructions)


def _cell(words: str, shape: Shape, field: TermField, order: DayOrder | None) -> list[Provision]:
    if field is TermField.NEW_OWNER:
        return [Transfer("", (Successor(words),))]
    if field is TermField.CLOSED_DAYS:
        return read_closed_days(words, order)
    if field in (TermField.FREQUENCY, TermField.DUE) and shape.has("MONEY"):
        steps = read_sums(shape.copy(), TermField.ESCALATOR)  # a "Payment Schedule" may hold either
        if steps and all(isinstance(one, Step) for one in steps):
            return steps
    if field in _WHOLE_CELL_READERS:
        return _WHOLE_CELL_READERS[field](shape)
    if field is not TermField.RATE and shape.is_only(_NO_TERM):
        return []
    if field is TermField.ESCALATOR and shape.is_only(_ONLY_IF_AGREED):  # that would be an event
        return []
    if field not in _OF_SUMS:
        return [Alias(words) if field is TermField.TRACT else Agent(words)]
    if shape.is_only(PAID_UP):
        return [Frequency.PAID_UP]
    timing = take_from_rent(shape) if field is TermField.RATE else take_signing(shape)
    return [*read_sums(shape, field), *timing]


def _prose(
    sentences: Sequence[str], field: TermField, order: DayOrder | None, mark: DecimalMark
) -> Iterator[Fact[Provision]]:
    shapes = [shape_of(sentence, order, mark) for sentence in sentences]
    reliefs = read_relief(shapes, is_clause=field is TermField.CLAUSE)
    is_paid_up = False
    for sentence, shape, relief in zip(sentences, shapes, reliefs, strict=True):
        if is_paid_up and shape.is_only(r"no (?:\w+ )?RENT(?: due| payable| owed)?"):
            continue
        if shape is not shapes[-1] and shape.is_only(_HEADING):
            continue
        found = _remark_in(sentence, field, order, mark) + relief
        if field is TermField.CLAUSE:
            found += read_variations(shape)
        elif all(isinstance(value, Covers) for value in found):
            found += read_loose_ends(shape)
        is_paid_up |= Frequency.PAID_UP in found
        yield from _quoting(sentence, found)


@lru_cache(maxsize=_CACHED_TEXTS)  # notes that differ share many a sentence
def _remark_in(
    sentence: str, field: TermField, order: DayOrder | None, mark: DecimalMark
) -> list[Provision]:
    return read_remark(shape_of(sentence, order, mark), field)


@lru_cache(maxsize=_CACHED_TEXTS)
def _parties(words: str, order: DayOrder | None) -> Facts:
    """Who is paid, and what else the agreement is called. A transfer may span sentences."""
    entries = [_CLERKS_INITIALS.sub("", one).rstrip(". ") for one in split_sentences(words)]
    parties = read_parties([_IN_A_FIRMS_NAME.sub(r"\1", one) for one in entries], order)
    found: list[tuple[Provision, str]] = [*parties, *read_aliases(entries)]
    return tuple(Fact(value, Source(quoted)) for value, quoted in found)


def _quoting(words: str, found: Iterable[Provision]) -> list[Fact[Provision]]:
    return [Fact(value, Source(words)) for value in dict.fromkeys(found)]
