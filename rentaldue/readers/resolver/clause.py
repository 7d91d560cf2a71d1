"""The condition clause: which kinds of event it provides for."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rentaldue.readers.resolver.finding import Finding, Holds, Reason, no, unsure, yes
from rentaldue.readers.wording.lexicon import Lexicon
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Token,
    Tokens,
    at,
    split,
    starts_sentence,
    tags,
    without,
)
from rentaldue.records.obligation import EventKind

WORK = frozenset({"drilling", "production", "construction", "operations"})

_CLAUSE = Lexicon("conditions.trigger", "conditions.clause", "common.grammar", "common.citation")
_STOPPAGES = frozenset({"suspension", "official", "suspend"})
_TRIGGERS = WORK | _STOPPAGES | {"release", "amend", "resize"}
_EFFECTS = frozenset({"owed", "relief"})
_ASIDE = ("article", "plain", "filler", "provision", "number")


@dataclass(frozen=True, slots=True)
class Clause:
    stances: dict[EventKind, set[Holds]]
    """What each mention of a kind says: that it affects the payment, or that it does not."""
    granted: frozenset[str]
    """The classes of the words with which it provides for something."""
    understood: bool

    def covers(self, kind: EventKind) -> Finding:
        stances = self.stances.get(kind, set())
        if stances == {Holds.YES}:
            return yes()
        if stances == {Holds.NO} or (not stances and self.understood):
            return no(f"the condition clause does not provide for this {kind}", Reason.UNCOVERED)
        detail = f"it is not clear whether the condition clause provides for this {kind}"
        return unsure(detail, Reason.UNCOVERED)


@lru_cache(maxsize=1024)
def read_clause(tokens: tuple[Token, ...]) -> Clause:
    words = _CLAUSE.tag(tokens)
    stances: dict[EventKind, set[Holds]] = defaultdict(set)
    granted: set[str] = set()
    understood = bool(words)
    says_none = _says_none(words)
    for sentence in split(words, starts_sentence):
        for part, grants in _provisions(sentence):
            kinds = dict(_kinds(part))
            if grants is None:
                grants = None if UNKNOWN in tags(part) else not says_none
            for kind, plainly in kinds.items():
                stances[kind].add(_stance(grants, plainly))
            if grants is not False:
                granted |= tags(part) if kinds else set()
                vague = not kinds and tags(part) & {"relief", "pointer", "any_event", "provision"}
                understood &= says_none or not (UNKNOWN in tags(part) or (vague and not stances))
    return Clause(
        dict(stances),
        frozenset(granted),
        understood
        and (says_none or bool(stances) or "not" in tags(words) or "owed" in tags(words)),
    )


def _stance(grants: bool | None, plainly: bool) -> Holds:
    if grants is False:
        return Holds.NO
    return Holds.YES if grants and plainly else Holds.UNSURE


def _says_none(words: Tokens) -> bool:
    first = at(words, 0).text
    return first in ("none", "nil", "n a", "na") or (first == "not" and len(words) == 2)


def _provisions(sentence: Tokens) -> Iterator[tuple[Tokens, bool | None]]:
    """Each stretch of a sentence, with whether what it names affects the payment."""
    for statement in _statements(_as_verbs(sentence)):
        main, *riders = split(statement, lambda _, word: word.tag in ("despite", "unless"))
        if main[0].tag in ("despite", "unless"):  # "Unless a well is begun, rent is due"
            lead, *rest = split(main, lambda _, word: word.after_pause)
            main, riders = [word for phrase in rest for word in phrase], [lead, *riders]
        grants = _grants(main)
        excepted = [rider for rider in riders if rider[0].tag == "unless"]
        if not (excepted and grants is False and tags(main) & {"amend"}):
            yield main, grants
        for rider in riders:
            if rider[0].tag == "despite":
                yield rider, False if not grants else None
            else:
                subject = [word for word in main if word.tag in ("rate", "rent", "quantity")]
                lifts = grants and tags(main) & _TRIGGERS
                yield (
                    ([] if lifts and rider[0].text in ("until", "till") else [*subject, *rider]),
                    not lifts,
                )


def _statements(sentence: Tokens) -> Iterator[list[Token]]:
    """Cut at a comma or "and" only where both sides say something of their own."""
    statement: list[Token] = []
    said: set[str] = set()
    for phrase in split(
        sentence, lambda _, w: w.after_pause or w.text == "and" or w.tag == "contrast"
    ):
        adds, opener = tags(phrase), at(without(phrase, "contrast", *_ASIDE), 0)
        complete = said & (_EFFECTS | {"amend"}) and said & _TRIGGERS
        denial = opener.tag == "not" and adds & _TRIGGERS and not adds & {"owed", "rent"}
        own_point = adds & (_EFFECTS | {"amend"}) and adds & (_TRIGGERS | {"rate"})
        if statement and (
            denial or (complete and own_point) or (phrase[0].tag == "contrast" and own_point)
        ):
            yield statement
            statement, said = [], set()
        statement += phrase
        said |= adds
    yield statement


def _as_verbs(sentence: Tokens) -> list[Token]:
    """In "rent is suspended" and "released from rent", the word is an effect and not an event."""
    words = list(sentence)
    telling = [index for index, word in enumerate(words) if word.tag not in (*_ASIDE, "not")]
    names_event = len(tags(words) & _TRIGGERS) > 1
    for place, index in enumerate(telling):
        word = words[index]
        before = words[telling[place - 1]].tag if place else ""
        after = words[telling[place + 1]].tag if place + 1 < len(telling) else ""
        of_rent = before == "rent" or (
            after == "rent" and not words[telling[place + 1]].after_pause
        )
        if (word.tag == "suspend" and of_rent and names_event and before not in WORK) or (
            word.tag == "release" and at(words, index + 1).text == "from"
        ):
            words[index] = word.tagged("relief")
    return words


def _grants(words: Tokens) -> bool | None:
    """Whether the statement lets an event change the payment. None if it states no effect."""
    telling = without(words, *_ASIDE)
    denied, verdicts = False, []
    for index, word in enumerate(telling):
        if word.after_pause and at(telling, index - 1).tag not in _TRIGGERS:
            denied = False
        if word.tag == "not":
            denied = True
        elif word.tag == "owed":
            verdicts.append(denied or None)
            denied = False
        elif word.tag in ("relief", "amend"):
            if denied:
                return False
            verdicts.append(True)
    if denied and not any(verdicts):  # "no rental after a release", but "no release"
        last = max(index for index, word in enumerate(telling) if word.tag == "not")
        return at(telling, last + 1).tag == "rent"
    if any(verdicts):
        return True
    return False if verdicts else None


def _kinds(words: Tokens) -> Iterator[tuple[EventKind, bool]]:
    """The kinds of event that are named, and whether each is named plainly."""
    said = tags(words)
    resizes = "resize" in said or ("quantity" in said and bool(said & {"amend", "part"}))
    if "release" in said:
        yield EventKind.RELEASE, not resizes or "whole" in said or "amend" not in said
    if said & _STOPPAGES:
        yield EventKind.SUSPENSION, True
    if _names_work(words):
        yield EventKind.OPERATIONS, True
    if resizes or ("release" in said and "quantity" in said and "whole" not in said):
        yield EventKind.QUANTITY_AMENDMENT, True
        if "rate" in said or "rent" in said:
            if "amend" in said and (listed := _lists_both(words)) is not None:
                yield EventKind.RATE_AMENDMENT, listed
    elif "amend" in said:
        yield EventKind.RATE_AMENDMENT, True
        if "rate" not in said:
            yield EventKind.QUANTITY_AMENDMENT, "rent" not in said


def _lists_both(words: Tokens) -> bool | None:
    """Whether the rate is amendable in its own right, and does not merely follow the acreage."""
    nouns = [w for w in words if w.tag not in ("article", "filler") and w.text not in ("of", "to")]
    for index, word in enumerate(nouns):
        pair = {at(nouns, index - 1).tag, at(nouns, index + 1).tag}
        if word.text in ("and", "or", "&") and "quantity" in pair and pair & {"rate", "rent"}:
            return "resize" not in tags(words) or "rate" in pair
    return True if any(word.text in ("rate", "rates", "price") for word in words) else None


def _names_work(words: Tokens) -> bool:
    """False where work is named only as the thing that a suspension stops."""
    if not tags(words) & _STOPPAGES:
        return bool(tags(words) & WORK)
    alternatives = split(words, lambda _, word: word.after_pause or word.text in ("or", "and"))
    return any(
        tags(part) & WORK
        and not tags(part) & _STOPPAGES
        and not (
            index
            and tags(alternatives[index - 1]) & WORK
            and tags(alternatives[index - 1]) & _STOPPAGES
        )
        and not (
            len(part) < 4
            and index + 1 < len(alternatives)
            and tags(alternatives[index + 1]) >= {"suspend"}
        )
        for index, part in enumerate(alternatives)
    )
