"""The condition clause: which kinds of event it provides for."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rentaldue.readers.resolver.finding import Finding, Holds, Reason, no, unsure, yes
from rentaldue.readers.wording.lexicon import Lexicon, stem, unfamiliar
from rentaldue.readers.wording.tokens import (
    EDGE,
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
from rentaldue.standard.vocabulary import CONDITION_OF

WORK = frozenset({"drilling", "production", "construction", "operations"})

_CLAUSE = Lexicon(
    "conditions.trigger",
    "conditions.clause",
    "common.grammar",
    "common.citation",
    "ordinary.words",
    typos=True,
)
_STOPPAGES = frozenset({"suspension", "official", "suspend", "suspends_rent"})
_TRIGGERS = WORK | _STOPPAGES | {"release", "amend", "resize"}
_EFFECTS = frozenset({"owed", "fixed", "relief", "suspends_rent", "amend", "resize"})
_LIMITS = frozenset({"nearby", "pooled", "part"})
_SUBJECTS = _TRIGGERS | {"any_event", "rate", "quantity"}
"""A denial of one of these runs on past a comma, to the verb of its list."""
_RIDERS = ("despite", "unless")
_VAGUE = frozenset({"relief", "pointer", "any_event", "provision"})
"""With no event named beside them, these may stand for any."""
_ASIDE = ("article", "plain", "filler", "provision", "number", "ordinary", "when")


@dataclass(frozen=True, slots=True)
class Clause:
    stances: dict[EventKind, set[Holds]]
    """What each mention of a kind says: that it affects the payment, or that it does not."""
    granted: frozenset[str]
    """The classes of the words with which it provides for something."""
    understood: bool
    strange: frozenset[str]
    """The unknown words on which it relieves the payment. They may name an event in its own way."""

    def covers(self, kind: EventKind, description: Tokens) -> Finding:
        mentions = self.stances.get(kind, set())
        stances = mentions - {Holds.UNSURE} or mentions
        echoes = not stances and any(stem(word.text) in self.strange for word in description)
        if stances == {Holds.YES} or (echoes and CONDITION_OF[kind].relieves):
            return yes()
        if stances == {Holds.NO} or (not stances and self.understood):
            return no(f"the condition clause does not provide for this {kind}", Reason.UNCOVERED)
        detail = f"it is not clear whether the condition clause provides for this {kind}"
        return unsure(detail, Reason.UNCOVERED)


@lru_cache(maxsize=1024)
def read_clause(tokens: tuple[Token, ...]) -> Clause:
    words = _CLAUSE.tag(tokens)
    says_none = ("none" in tags(words[:6]) and not tags(words) & _TRIGGERS) or at(
        words, 0
    ).text in ("none", "nil")
    stances: dict[EventKind, set[Holds]] = defaultdict(set)
    granted: set[str] = set()
    strange: set[str] = set()
    understood = says_none or bool(tags(words) & {"not", "owed", "fixed", *_TRIGGERS})
    for part, grants in _provisions(words):
        kinds = dict(_kinds(part, denying=grants is False and _fixes_a_term(tags(part))))
        familiar = not unfamiliar(part)
        if grants is False and (limits := tags(part) & _LIMITS) and stances:
            granted |= {"whole"} if "part" in limits else set()
            continue  # "work next door does not count" narrows a grant, and denies no kind
        if grants is None and familiar:
            grants = not says_none
        elif grants is False and not familiar and not tags(part) & {"not", "despite"}:
            grants = None
        for kind, plainly in kinds.items():
            stances[kind].add(_stance(grants, plainly))
        if grants is not False and not says_none:
            granted |= _asserted(part) if kinds or not familiar else set()
            strange.update(stem(word.text) for word in unfamiliar(part) if grants and not kinds)
            may_name_more = _lists_unknown(part) if kinds else not familiar
            understood &= not may_name_more and bool(stances or not tags(part) & _VAGUE)
    return Clause(dict(stances), frozenset(granted), understood, frozenset(strange))


def _asserted(words: Tokens) -> set[str]:
    telling = without(words, *_ASIDE, "quantity", *WORK)
    denied = {word.tag for before, word in pairwise(telling) if before.tag == "not"}
    return tags(words) - (denied & _LIMITS)


def _lists_unknown(words: Tokens) -> bool:
    """True of "on release or cesser", where an unknown word stands in a list of events."""
    strange = set(unfamiliar(words))
    return any(
        word in strange and (before.text in ("or", "and") or word.after_pause)
        for before, word in pairwise(without(words, "article", "when"))
    )


def _stance(grants: bool | None, plainly: bool) -> Holds:
    if grants is False:
        return Holds.NO
    return Holds.YES if grants and plainly else Holds.UNSURE


def _provisions(words: Tokens) -> Iterator[tuple[Tokens, bool | None]]:
    """Each stretch of the clause, with whether what it names affects the payment."""
    for sentence in split(words, starts_sentence):
        rest, ruled_out = _without_denied_terms(_as_effects(sentence))
        yield from ((phrase, False) for phrase in ruled_out)
        for statement in _statements(rest):
            yield from _with_riders(statement)


def _as_effects(sentence: Tokens) -> list[Token]:
    """In "rent is suspended" and "released from rent", the word is an effect and not an event."""
    words = list(sentence)
    telling = [
        index for index, word in enumerate(words) if word.tag not in (*_ASIDE, "not", "owed")
    ]
    alone = len(tags(words) & _TRIGGERS) == 1
    for place, index in enumerate(telling):
        word = words[index]
        near = [words[i] for i in telling[max(place - 1, 0) : place + 2]]
        of_rent = near[0].tag == "rent" or (near[-1].tag == "rent" and not near[-1].after_pause)
        if word.tag == "suspend" and of_rent and near[0].tag not in WORK:
            words[index] = word.tagged("suspends_rent" if alone else "relief")
        elif word.text == "termination" and near[-1].tag != "rent":
            words[index] = word.tagged("release")
        elif word.tag == "release" and at(words, index + 1).text == "from":
            words[index] = word.tagged("relief")
    return words


def _without_denied_terms(sentence: Tokens) -> tuple[list[Token], list[Tokens]]:
    """Take out an aside such as "but not the rate", which leaves the rest of the sentence whole."""
    rest: list[Token] = []
    asides: list[Tokens] = []
    for phrase in split(sentence, lambda _, word: word.after_pause or word.tag == "contrast"):
        said = [word.tag for word in without(phrase, "contrast", *_ASIDE)]
        if said[:2] in (["not", "rate"], ["not", "quantity"]) and not _EFFECTS.intersection(said):
            asides.append(phrase)
        else:
            rest += phrase
    return rest, asides


def _statements(sentence: Tokens) -> Iterator[list[Token]]:
    """Cut at a comma, "and" or "but" only where the words after it make a point of their own."""
    statement: list[Token] = []
    said: set[str] = set()
    for phrase in split(sentence, lambda _, w: w.after_pause or w.text in ("and", "but")):
        adds, opener = tags(phrase), at(without(phrase, "contrast", *_ASIDE), 0)
        turns = phrase[0].text == "only" or (opener.tag == "not" and not adds & {"owed", "rent"})
        own_point = adds & _EFFECTS and (adds & _TRIGGERS or _fixes_a_term(adds))
        only_an_if = at(statement, 0).tag == "when" and not said & {"rent", "relief"}
        complete = said & _EFFECTS and said & _TRIGGERS and not only_an_if
        follows_one = phrase[0].tag == "contrast" or complete
        if statement and ((turns and adds & _TRIGGERS) or (own_point and follows_one)):
            yield statement
            statement, said = [], set()
        statement += phrase
        said |= adds
    if statement:
        yield statement


def _fixes_a_term(said: set[str]) -> bool:
    return bool(said & {"rate", "quantity"} and said & {"not", "fixed"})


def _with_riders(statement: Tokens) -> Iterator[tuple[Tokens, bool | None]]:
    """An "unless" grants what the main words withhold, and an "even if" denies what follows it."""
    main, *riders = split(statement, lambda _, word: word.tag in _RIDERS)
    if main[0].tag in _RIDERS:  # "Unless a well is begun, rent is due"
        lead, *rest = split(main, lambda _, word: word.after_pause)
        main, riders = [word for phrase in rest for word in phrase], [lead, *riders]
    grants = _grants(main)
    relieves = bool(grants and tags(main) & _TRIGGERS)
    if grants is not False or "unless" not in tags(statement):
        yield main, grants
    subject = [word for word in main if word.tag in ("rate", "rent", "quantity")][:4]
    for rider in riders:
        if rider[0].tag == "despite":
            yield rider, None if relieves else False
        elif not relieves:
            yield [*subject, *rider], True
        elif rider[0].text not in ("until", "till"):
            yield rider, False


def _grants(words: Tokens) -> bool | None:
    """Whether the words let an event change the payment. None if they state no effect."""
    telling = without(words, *(tag for tag in _ASIDE if tag != "when"))
    if len(words) > 1 and words[-1].tag == "not" and words[-2].text != "or":
        return False  # "acreage changes do not"
    denial: int | None = None
    effects = []
    for index, word in enumerate(telling):
        if word.after_pause and at(telling, index - 1).tag not in _SUBJECTS:
            denial = None
        if word.tag == "ignored":
            return False
        if word.tag in ("not", "none"):
            denial = index
        elif word.tag in ("owed", "fixed") or (
            word.tag == "when" and _denies_rent(telling, denial)
        ):
            effects.append(denial is not None)
            denial = None
        elif word.tag in _EFFECTS:
            if denial is not None:
                return False
            effects.append(True)
    if denial is not None and not any(effects):
        return None if at(telling, denial + 1).tag == UNKNOWN else _denies_rent(telling, denial)
    return any(effects) if effects else None


def _denies_rent(telling: Tokens, denial: int | None) -> bool:
    """True of "no rent after a release", and not of "no release"."""
    following = () if denial is None else without(telling[denial + 1 : denial + 3], UNKNOWN)
    return at(following, 0).tag == "rent"


def _kinds(words: Tokens, *, denying: bool) -> Iterator[tuple[EventKind, bool]]:
    """The kinds of event that are named, and whether each is named plainly."""
    said = tags(words)
    shrinks = {"release", "quantity"} <= said and "whole" not in said
    resizes = "resize" in said or shrinks or ("quantity" in said and (denying or "amend" in said))
    if "release" in said:
        yield EventKind.RELEASE, not (resizes and "amend" in said) or "whole" in said
    if said & _STOPPAGES:
        yield EventKind.SUSPENSION, True
    if _names_work(words):
        yield EventKind.OPERATIONS, True
    if resizes:
        yield EventKind.QUANTITY_AMENDMENT, True
        if "amend" in said and _amends_rate_too(words):
            yield EventKind.RATE_AMENDMENT, "resize" not in said or "rate" in said
    elif "amend" in said or (denying and "rate" in said):
        yield EventKind.RATE_AMENDMENT, True
        if "rate" not in said:
            yield EventKind.QUANTITY_AMENDMENT, "rent" not in said


def _amends_rate_too(words: Tokens) -> bool:
    """True of "the rent or the acreage", and not where the rent merely follows the acreage."""
    nouns = [
        word for word in words if word.tag not in _ASIDE or word.text in ("and", "or", "&", "+")
    ]
    pairs = (
        {at(nouns, index - 1).tag, at(nouns, index + 1).tag}
        for index, word in enumerate(nouns)
        if word.text in ("and", "or", "&", "+")
    )
    listed = any(pair in ({"quantity", "rate"}, {"quantity", "rent"}) for pair in pairs)
    neighbours = pairwise((EDGE, *without(words, "article")))
    return listed or any(word.tag == "rate" and before.text != "at" for before, word in neighbours)


def _names_work(words: Tokens) -> bool:
    """False where work is only what a suspension stops, as in "if drilling is barred"."""
    choices = [
        tags(part) for part in split(words, lambda _, w: w.after_pause or w.text in ("or", "and"))
    ]
    stopped_work = any(said & WORK and said & _STOPPAGES for said in choices)
    return any(
        said & WORK and not said & _STOPPAGES and not (stopped_work and "filler" not in said)
        for said in choices
    )
