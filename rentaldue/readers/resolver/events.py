"""Reading 2: whether an event is in force, given its dates, the clause and its description."""

from rentaldue.readers.resolver.clause import WORK, Clause
from rentaldue.readers.resolver.file import File
from rentaldue.readers.resolver.finding import Finding, Holds, Reason, no, unsure, yes
from rentaldue.readers.resolver.marks import MARK, find_marks
from rentaldue.readers.resolver.note import Standing
from rentaldue.readers.wording.lexicon import Lexicon, is_ordinary
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Tokens,
    at,
    quote,
    split,
    starts_phrase,
    tags,
    without,
)
from rentaldue.records.obligation import Event, EventKind
from rentaldue.standard.engine import dates_pass, term_has_ended
from rentaldue.standard.terms import Terms
from rentaldue.standard.vocabulary import CONDITION_OF

_EVENT = Lexicon(
    "conditions.event",
    "conditions.trigger",
    "conditions.clause",
    "common.grammar",
    "note.chatter",
    typos=True,
)
_OURS = frozenset({"ours", "leased", "demised", "licensed", "optioned"})
_NOT_OURS = (Standing.ELSEWHERE, Standing.EXCLUDED)
_TRIGGER = Lexicon("conditions.trigger", typos=True)


def judge_event(event: Event, clause: Clause, file: File, terms: Terms) -> Finding:
    obligation = file.obligation
    marked = find_marks(file.words(event, "description"), file.note.codes)
    if term_has_ended(obligation) or not dates_pass(event, obligation.anniversary):
        return no("its dates do not take in the anniversary")
    if event.kind is None:
        return unsure(f"its kind {quote(event.kind_text)} is not one of the standard's")
    covered = clause.covers(event.kind)
    words = _EVENT.tag(marked)
    relieves = CONDITION_OF[event.kind].relieves
    findings = [covered, _is_here(words, clause, file, relieves), _has_happened(words)]
    if relieves:
        findings.append(_relieves(event, words, clause, file))
    elif event.id not in terms.new_values and (
        obligation.per_unit or event.kind is EventKind.RATE_AMENDMENT
    ):
        findings.append(unsure("its new value was not read"))
    against = [finding for finding in findings if finding.holds is Holds.NO]
    against += [finding for finding in findings if finding.holds is Holds.UNSURE]
    return against[0] if against else findings[-1]


def _asserted(words: Tokens) -> set[str]:
    """The classes of the words that no "not" governs. A denied one is given as `not <class>`."""
    said = set()
    for phrase in split(words, starts_phrase):
        denied = False
        for word in phrase:
            denied = word.tag == "not" or (denied and word.text not in ("and", "but"))
            said.add(f"not {word.tag}" if denied else word.tag)
    return said


def _has_happened(words: Tokens) -> Finding:
    if _asserted(words) & {"undone", "not formality"}:
        return unsure("its description leaves open whether it took effect")
    return yes()


def _is_here(words: Tokens, clause: Clause, file: File, relieves: bool) -> Finding:
    """Whether the event concerns the leased land. One that says nothing of place does."""
    said, marks = _asserted(words), file.ties.marks_by_standing(words)
    here, not_here = _own_land(words, {mark.text for mark in marks[Standing.OURS]})
    standing = file.ties.best_name(words)[1]
    theirs = marks[Standing.ELSEWHERE] or marks[Standing.EXCLUDED] or standing in _NOT_OURS
    rival = any(map(file.ties.is_strange, marks[None]))
    here |= standing is Standing.OURS and not not_here
    if not relieves:  # an amendment may well add or drop land that is not ours today
        foreign = marks[Standing.ELSEWHERE] and not here
        return (
            unsure("it may amend another agreement")
            if foreign or ("untouched" in said and not_here)
            else yes()
        )
    away = not_here or theirs or rival or "away" in said
    if away and "pooled" in said:
        if "pooled" in clause.granted:
            return yes()
        return unsure("it is on pooled land, of which the condition clause says nothing")
    if away and "nearby" in clause.granted:
        return yes()
    if away and here and not not_here:
        return unsure("it is not clear whether it concerns the leased land")
    if away:
        return no("it concerns other land", Reason.UNCOVERED)
    if not here and "pooled" not in said and (strange := _strange_words(words, file)):
        return unsure(f"its description has wording that was not understood: {quote(strange)}")
    return yes()


def _own_land(words: Tokens, own_marks: set[str]) -> tuple[bool, bool]:
    """Whether the description puts the event on our land, and whether it puts it off it."""
    here = not_here = False
    for phrase in split(words, starts_phrase):
        telling = without(phrase, "article", "whole")
        denied = apart = False
        for index, word in enumerate(telling):
            before, after = at(telling, index - 1), at(telling, index + 1)
            denied = word.tag == "not" or (denied and word.text not in ("and", "but"))
            apart = word.tag in ("outside", "away") or (
                apart and before.tag != "land" and word.text != "but"
            )
            ours = (
                word.text in own_marks
                or (
                    word.tag == "land"
                    and before.tag in ("own", "on", "outside", "edge")
                    and after.tag != "away"
                    and (before.tag == "own" or after.text not in ("of", "to"))
                )
                or word.text in _OURS
            )
            if ours:
                spared = tags(telling[index + 1 : index + 4]) & {"untouched", "not"}
                off = denied or apart or bool(spared)
                here, not_here = here or not off, not_here or off
    return here, not_here


def _event_words(words: Tokens) -> set[str]:
    """The classes that the clause's table would give these words."""
    return tags(_TRIGGER.tag([word.tagged(UNKNOWN) for word in words])) - {UNKNOWN}


def _strange_words(words: Tokens, file: File) -> str:
    """The unknown words, less the names of wells and firms: those that no "on" leads to."""
    strange, placed = [], False
    names_an_event = bool(_event_words(words))
    for word in words:
        placed = word.text in ("on", "at", "over", "upon") or (
            placed and word.tag in ("article", UNKNOWN, "chatter")
        )
        matters = not word.raw.islower() if placed else word.raw.islower() and not names_an_event
        if (
            word.tag != MARK
            and matters
            and not is_ordinary(word.text)
            and file.ties.is_strange(word)
        ):
            strange.append(word.raw)
    return " ".join(strange)


def _relieves(event: Event, words: Tokens, clause: Clause, file: File) -> Finding:
    """Whether a release, operations or a suspension is of the sort that the clause asks for."""
    said = _asserted(words)
    if event.kind is EventKind.RELEASE:
        if "part" not in said and not ("quantity" in said and "whole" not in said):
            return yes()
        if "whole" in clause.granted and "part" not in clause.granted:
            return no("it is partial, and the clause asks for the whole", Reason.UNCOVERED)
        return yes("releases only a part", Reason.DOUBTFUL)
    if event.kind is EventKind.SUSPENSION:
        if "lifted" in said and event.in_force_to is None:
            return unsure("it has no end date, but its description speaks of an end")
        return yes()
    asked, done = clause.granted & WORK, _event_words(without(words, "preparation")) & WORK
    if "preparation" in said and not done - {"operations"}:
        return unsure("it may be only preparation for the work that the clause asks for")
    if asked == {"production"} and done - {"operations"} and "production" not in done:
        return unsure("the clause asks for production, and the description shows other work")
    ended = event.in_force_to is not None and event.in_force_to < file.obligation.anniversary
    if ended or said & {"spent", "lifted"}:
        return yes("describes work that was dry or has stopped", Reason.DOUBTFUL)
    return yes()
