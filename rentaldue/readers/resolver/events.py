"""Reading 2: whether an event is in force, given its dates, the clause and its description."""

from datetime import date
from itertools import pairwise, takewhile

from rentaldue.readers.resolver.aliases import Aliases
from rentaldue.readers.resolver.clause import Clause
from rentaldue.readers.resolver.file import File
from rentaldue.readers.resolver.finding import Finding, Holds, Reason, no, unsure, yes
from rentaldue.readers.resolver.marks import find_marks
from rentaldue.readers.resolver.provisions import WORK
from rentaldue.readers.resolver.standing import Standing
from rentaldue.readers.resolver.whereabouts import locate, strange_places
from rentaldue.readers.wording.lexicon import Lexicon, unfamiliar
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Tokens,
    denials,
    quote,
    quote_each,
    split,
    starts_phrase,
    tags,
    tokenise,
    without,
)
from rentaldue.records.money import find_currency, same_currency
from rentaldue.records.obligation import Event, EventKind
from rentaldue.standard.engine import dates_pass, term_has_ended
from rentaldue.standard.terms import Terms
from rentaldue.standard.vocabulary import CONDITION_OF

_TABLES = ("conditions.event", "conditions.trigger", "conditions.clause", "common.grammar")
_EVENT = Lexicon(*_TABLES, "note.chatter", typos=True)
_TRIGGER = Lexicon("conditions.trigger")
_UNKNOWN_SHARE = 0.25
"""With more unknown words than this, a description must at least name its kind of event."""
_SUBJECTS = ("land", "rent", "rate", "other_right")
_WORST_FIRST = (Holds.NO, Holds.UNSURE, Holds.YES)


def judge_event(event: Event, clause: Clause, file: File, terms: Terms) -> Finding:
    anniversary, description = file.obligation.anniversary, file.words(event, "description")
    if term_has_ended(file.obligation) or not dates_pass(event, anniversary):
        return no("its dates do not take in the anniversary")
    if event.kind is None:
        return unsure(f"its kind {quote(event.kind_text)} is not one of the standard's")
    words = _EVENT.tag(find_marks(description, file.note.codes))
    if CONDITION_OF[event.kind].relieves:
        place = _is_on_the_land(words, clause, file.aliases)
        findings = [place, _relieves(event, words, clause, anniversary)]
    else:
        findings = [_amends(event, words, file.aliases, terms)]
    findings = [clause.covers(event.kind, words), _took_effect(words), *findings]
    worst = min(findings, key=lambda finding: _WORST_FIRST.index(finding.holds))
    return findings[-1] if worst.holds is Holds.YES else worst


def _asserted(words: Tokens) -> set[str]:
    return {word.tag for word, denied in denials(words) if not denied}


def _is_about_another_right(words: Tokens) -> bool:
    """True of "release of mortgage on the land", and not of "lease released, bond returned"."""
    parts = split(words, lambda before, word: word.text == "and" or starts_phrase(before, word))
    subjects = {next((word.tag for word in part if word.tag in _SUBJECTS), "") for part in parts}
    return subjects - {""} == {"other_right"}


def _is_still_to_come(phrase: Tokens) -> bool:
    """True of "well to be spudded", and not of "well spudded and to be deepened"."""
    lead = list(takewhile(lambda word: word.tag != "future", phrase))
    return len(lead) < len(phrase) and not _triggers([w for w in lead if w.text.endswith("ed")])


def _triggers(words: Tokens) -> set[str]:
    """The kinds of event that the words name, as a clause would."""
    return tags(_TRIGGER.tag(tokenise(" ".join(word.text for word in words)))) - {UNKNOWN, "number"}


def _took_effect(words: Tokens) -> Finding:
    if any(word.tag == ("formality" if denied else "undone") for word, denied in denials(words)):
        return unsure("its description leaves open whether it took effect")
    return yes()


def _amends(event: Event, words: Tokens, aliases: Aliases, terms: Terms) -> Finding:
    """An amendment may well add or drop land that is not ours today, so place counts for less."""
    place = locate(words, aliases)
    spares_ours = place.not_here and "untouched" in tags(words)
    is_rate = event.kind is EventKind.RATE_AMENDMENT
    steps = {(before.tag, word.tag) for before, word in pairwise(without(words, "article"))}
    next_door = is_rate and ("on", "away") in steps
    theirs = next_door or aliases.marks_in(words)[Standing.ELSEWHERE]
    if is_rate and _is_about_another_right(words):
        return unsure("it may amend some other sum")
    figures = [said for said in map(tags, split(words, starts_phrase)) if "number" in said]
    if figures and all("request" in said for said in figures):
        return unsure("its figure may only have been asked for")
    if spares_ours or (theirs and not place.here):
        return unsure("it may amend another agreement")
    currency = find_currency(event.description)
    if is_rate and not same_currency(currency, terms.currency):
        return unsure(f"it is in {currency}, and the rate in {terms.currency}", Reason.CURRENCY)
    needs_value = is_rate or terms.quantity is not None
    if needs_value and event.id not in terms.new_values:
        return unsure("its new value was not read")
    return yes()


def _is_on_the_land(words: Tokens, clause: Clause, aliases: Aliases) -> Finding:
    """An event is recorded against the agreement, so one that names no place is on its land."""
    place, said = locate(words, aliases), _asserted(words)
    pooled = "pooled" in said or ("unit" in said and place.elsewhere and not place.theirs)
    pooled &= "unpooled" not in tags(words)
    if not (place.elsewhere or place.not_here):
        unknown = unfamiliar(words)
        obscure = len(unknown) > _UNKNOWN_SHARE * len(words) and not _triggers(words)
        strange = unknown if obscure else strange_places(words, aliases)
        if strange and not (place.here or pooled):
            return unsure(f"its description was not understood at {quote_each(strange)}")
        return yes()
    if "nearby" in clause.granted or (pooled and "pooled" in clause.granted):
        return yes()
    if pooled:
        return unsure("it is on pooled land, of which the condition clause says nothing")
    if place.here and not place.not_here:
        return unsure("it is not clear whether it concerns the leased land")
    return no("it concerns other land", Reason.UNCOVERED)


def _relieves(event: Event, words: Tokens, clause: Clause, anniversary: date) -> Finding:
    """Whether a release, a suspension or operations are of the sort that the clause asks for."""
    said, phrases = _asserted(words), split(words, starts_phrase)
    if event.kind is EventKind.SUSPENSION:
        return _suspends(event, words, clause)
    if phrases and _is_still_to_come(phrases[0]):
        return unsure("its description speaks of something still to come")
    if event.kind is EventKind.RELEASE:
        if _is_about_another_right(words):
            return unsure("it may release something other than the land")
        return _releases(said, clause)
    work = [word for each in phrases if "testing" not in tags(each) for word in each]
    begun = _triggers([w for w, denied in denials(work) if not denied and w.tag != "preparation"])
    done = begun & WORK - {"operations"}
    if said & {"preparation", "testing"} and not done:
        return unsure("it may be only preparation for the work that the clause asks for")
    if _triggers(words) & WORK and not begun & WORK and not said & {"spent", "lifted"}:
        return unsure("its description may say that no work was done")
    if clause.granted & WORK == {"production"} and done and "production" not in done:
        return unsure("the clause asks for production, and the description shows other work")
    if said & {"spent", "lifted"} or (event.in_force_to or anniversary) < anniversary:
        return yes("describes work that was dry or has stopped", Reason.DOUBTFUL)
    return yes()


def _suspends(event: Event, words: Tokens, clause: Clause) -> Finding:
    said = _asserted(words)
    if "lifted" in said and event.in_force_to is None:
        return unsure("it has no end date, but its description speaks of an end")
    asks_for_an_order = clause.granted & {"official", "suspension"} == {"official"}
    if "chosen" in said or (
        asks_for_an_order and "mishap" in said and "official" not in _triggers(words)
    ):
        return unsure("its cause may not be one that the condition clause names")
    return yes()


def _releases(said: set[str], clause: Clause) -> Finding:
    partial = bool(said & {"part", "resize"})
    if not partial and ("whole" in said or not said & {"quantity", "side"}):
        return yes()
    if "whole" not in clause.granted or "part" in clause.granted:
        return yes("releases only a part", Reason.DOUBTFUL)
    if partial:
        return no("it is partial, and the clause asks for the whole", Reason.UNCOVERED)
    return unsure("it may be partial, and the clause asks for the whole", Reason.UNCOVERED)
