"""Test 3: whether a line's status says that the money moved and stayed moved."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from rentaldue.readers.resolver.finding import Finding, Reason, no, unsure, yes
from rentaldue.readers.wording.lexicon import Lexicon, unfamiliar
from rentaldue.readers.wording.tokens import (
    Token,
    Tokens,
    quoted,
    split,
    starts_phrase,
    tags,
)

_STATUS = Lexicon("status.status", "common.grammar", exact=True)
_NAMES_FOLLOW = frozenset(
    {"by", "at", "per", "to", "via", "on", "without", "no", "from", "against"}
)
_STEPS = frozenset({"cleared", "failed", "pending", "sent", "retried"})


@lru_cache(maxsize=4096)
def judge_status(status: tuple[Token, ...], payee: tuple[Token, ...]) -> Finding:
    """A status tells a story, such as "returned, presented again, cleared". Its end decides."""
    words = _STATUS.tag(status)
    phrases = [_about_this_line(phrase) for phrase in split(words, starts_phrase)]
    steps = [step for phrase in phrases for step in _steps(phrase)]
    said = quoted(status)
    if "failed" in steps:
        since = steps[len(steps) - steps[::-1].index("failed") :]
        if "retried" not in since:
            if "cleared" in since and not _only_explains(phrases):
                return unsure(f"its status {said} says both that it failed and that it cleared")
            return no(f"its status {said} shows that no money moved")
        steps = [*since, "sent"]
    decisive = [step for step in steps if step in ("cleared", "pending")]
    if decisive[-1:] == ["pending"] or ("sent" in steps and not decisive):
        return no(f"its status {said} shows that it has not cleared", Reason.PENDING)
    if decisive and _all_understood([word for phrase in phrases for word in phrase], payee):
        return yes()
    return unsure(f"its status {said} was not understood")


def _about_this_line(phrase: Tokens) -> Tokens:
    """The phrase up to any mention of another payment, as in "replacement cleared"."""
    other = (index for index, word in enumerate(phrase) if word.tag == "other_line")
    return phrase[: next(other, len(phrase))]


def _steps(phrase: Tokens) -> Iterator[str]:
    """What happened, in order. "Not cleared" is pending, and "not returned" is nothing."""
    denied = awaited = spared = False
    for word in phrase:
        if word.text in ("then", "but") or (word.text == "and" and not awaited):
            denied = awaited = spared = False
        denied |= word.tag == "not"
        spared |= denied and word.tag == "failed"  # "no return received"
        if word.tag in ("cleared", "sent") and (denied or awaited) and not spared:
            yield "pending"
        elif word.tag in _STEPS and not denied:
            yield word.tag
            awaited |= word.tag == "pending"


def _only_explains(phrases: list[Tokens]) -> bool:
    """True of "reversal posted" and "stop payment confirmed", where the failure is what cleared."""
    return all(
        "failed" in tags(phrase[:index]) and "then" not in {word.text for word in phrase}
        for phrase in phrases[next(i for i, p in enumerate(phrases) if "failed" in tags(p)) :]
        for index, word in enumerate(phrase[:20])
        if word.tag == "cleared" and "not" not in tags(phrase[:index])
    )


def _all_understood(words: Tokens, payee: Tokens) -> bool:
    """Names and reference codes say nothing about the money, so they may be unknown."""
    harmless = {token.text for token in payee}
    for word, after in pairwise(words):
        if word.text == "r" and after.tag == "number":
            return False  # a bank's return code
        if "number" in (word.tag, after.tag) and not after.gap:
            harmless |= {word.text, after.text}
    strange = (word for word in unfamiliar(words, _NAMES_FOLLOW) if word.text not in harmless)
    return "hedge" not in tags(words) and not any(strange)
