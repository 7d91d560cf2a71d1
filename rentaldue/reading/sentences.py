# ruff: noqa: E501
"""Splitting free text into sentences, as lawyers and clerks punctuate it."""

import re

from rentaldue.standard.dates import MONTHS
from rentaldue.text import squeeze

_ABBREVIATIONS = """
    mr mrs ms rs dr st mt ft messrs capt rev hon pres no nos sec secs para paras art cl exh sch vol
    pg bk blk tr trs twp rge svy rd rte hwy approx est eff incl excl dtd rec recd attn acct ref
    inst doc yr yrs mo mos sq lin cal bus vs viz cf wm chas geo thos jas robt undiv poss subj bros abst prev sched min ea
"""
_NEVER_LAST = frozenset(_ABBREVIATIONS.split())
_MONTHS = frozenset({*MONTHS, "sept"}) - {"may"}
_OFTEN_LAST = frozenset({"inc", "ltd", "co", "corp", "jr", "sr", "no", "ac", "al", "ux"})
"""These end a sentence too, so the next word decides."""
_GOES_ON = re.compile(r"[a-z(&,-]|(?:LLC|Inc|Ltd|Trust)\b")
_CLERKS_DATE = re.compile(r"\d\d?/\d\d?/\d\d")
_LETTERED = re.compile(
    r"\b(?:(?i:parcels?|blo?c?ks?|sites?|lots?|tracts?|units?|mast|area|phase|exhibit)|[A-Za-z] (?:and|AND|&|\+)) [A-Za-z]$"
)
"""The stop in "Parcel B." ends a sentence, where the one in "Ann B. Lee" does not."""
_STOP = re.compile(r"(?<![\w'/-])([\w'/-]*)([.!?]+)[\"')\]]? | (?://|\|) ")
_MAY_STOP = re.compile(r"[.!?/|][\"')\]]? ")
"""Far quicker to search for, and most cells have none."""


def split_sentences(text: str) -> list[str]:
    """A semicolon ends no sentence, since a proviso belongs to what it qualifies."""
    text = squeeze(text)
    if not _MAY_STOP.search(text):
        return [text] if text else []
    sentences, start = [], 0
    for stop in _STOP.finditer(text):
        is_letter_of_land = _LETTERED.search(text, max(stop.start() - 12, 0), stop.end(1))
        following = text[stop.end() : stop.end() + 12]
        if stop[2] != "." or is_letter_of_land or _ends_sentence(stop[1], following):
            sentences.append(text[start : stop.end()].strip(" /|"))
            start = stop.end()
    return [sentence for sentence in (*sentences, text[start:]) if sentence]


def _ends_sentence(word: str, following: str) -> bool:
    lower = word.lower()
    if len(word) == 1 and word.isalpha():
        return word.isupper() and following[:1].isdigit()
    if lower == "no":
        return bool(_CLERKS_DATE.match(following) or re.match(r"[A-Z][a-z]", following))
    if lower in _MONTHS:
        return bool(re.match("[A-Z][a-z]", following)) and following[:3].lower() not in _MONTHS
    if lower in _OFTEN_LAST:
        return not _GOES_ON.match(following) and not (word + following).isupper()
    return lower not in _NEVER_LAST
