"""A register's short cells, in which every word must be one that is known for the column.

In a sentence most words are padding. In "15% per term" or "1st, seasonal", none is.
"""

import re
from contextlib import suppress
from datetime import date

from rentaldue.reading.shapes import Shape
from rentaldue.reading.sums import UNIT
from rentaldue.standard.dates import MONTH_NAME, DayOrder
from rentaldue.standard.provisions import TermField, Topic, Unread

_MOST_WORDS = 7
_ANYWHERE = """
    (?<=per )CITE|(?<=, )CITE|NUMBER|ORDINAL|DATE|RENT|the|a|an|and|of|on|each|every|per|is|be|shall
    fixed|flat|lease|contract|agreement|years?|yearly|annual|annually|annum
    anniversar(?:y|ies)|calendar|months?|entry|(?:whitsun\\w*|martinmas|lammas|candlemas)
"""
_OF_DAYS = f"""
    DAY|{MONTH_NAME}|days?|monthly|quarter(?:ly|s)?|half|semi|semiannual\\w*|once|x|times|in|advance
    due|payable|paid|pay|payments?|by|at|or|to|for|from|date|lump|sum|single|time|off|up|prepaid
    full|during|before|effective|commencement|start|signing|execution|signature|term|primary|option
    period|whole|through|until|ends?|last|later|than|no|not|prior|usual|modern|scottish|english|traditional|standard
    lady|midsummer|michaelmas|christmas|thereafter|install?ments?|equal|starting|beginning|upon
    ^MONEY|FRACTION|PERCENT|balance|remainder|parts|halves|(?:spring|fall|autumn)(?=.* DAY)
    ^\\w+(?= days? [,:] DAY)
    all|commencing|this|its|then|after|throughout|twice(?= a year| per year| yearly| annually)
"""
_OF_RISES = f"""
    MONEY|PERCENT|{UNIT}|escalat\\w+|increas\\w+|ris\\w+|bump|pct|percent|step\\w*|uplift|up|by|compound\\w*|simple
    from|starting|beginning|commencing|effective|as|to|through|after|onwards?|then|thereafter|next
    DAY|not|non|over|prior|previous|original|initial|date|(?<=year )term|commencement|start
    (?<=for )term|payment|monthly(?= RENT)
    ^term(?= pct)|goes|review\\w*|adjust\\w*
    minimum|floor|applied|with|base|cumulative|automatic\\w*|{MONTH_NAME}(?= NUMBER)
    (?<=ing )in|(?<=\\d )(?:in|for)(?= years)
"""
_OF_MINIMUMS = (
    f"MONEY|{UNIT}|r|minimum|floor|at|least|not|less|than|total|payment|monthly|quarter\\w*"
)
_KNOWN = {
    TermField.MINIMUM: (Topic.AMOUNT, _OF_MINIMUMS),
    TermField.ESCALATOR: (Topic.AMOUNT, _OF_RISES),
    TermField.FREQUENCY: (Topic.DATE, _OF_DAYS),
    TermField.DUE: (Topic.DATE, _OF_DAYS),
}
_FREQUENCY_CODES = {
    "monthly": "m|mo|mon|mth|month|1 month|1m|01m",
    "quarterly": "q|qtr|quarter|3 months|3m|03m",
    "half yearly": "s|sa|s/a|h|hy|semi|6 months|6m|06m",
    "yearly": "a|y|yr|year|ann|annum|1 year|12 months|12m",
    "once": "single|one",
}
_OFTEN_AND_DAY = re.compile(r"(mo|mth|qtr|yr|ann)\W+(.*\d.*)")
_PAIR = re.compile(r"(\d\d?)[/.-](\d\d?)")
_PAIRS = re.compile(
    rf"(?:{_PAIR.pattern}(?:[ .,;&]|and| /)*){{1,12}}(?:annually|each year|in advance)?"
)
_LEAP_YEAR = 2000


def unknown_words(shape: Shape, field: TermField) -> list[Unread]:
    if field not in _KNOWN or len(re.findall(r"\w+", shape.text)) > _MOST_WORDS:
        return []
    if field is TermField.DUE and shape.has("anniversary(?! of)"):
        return []  # it gives the day outright, and `read_due` has looked for words that move it
    topic, known = _KNOWN[field]
    if shape.without(known).without(_ANYWHERE).has(r"[^\W_]+"):
        return [
            Unread(topic, "has a word that was not understood", varies=field is TermField.ESCALATOR)
        ]
    return []


def spelt_out(text: str, field: TermField, order: DayOrder | None) -> str:
    """Words for a code that has a meaning only in its own column, such as "Q" or "1/1, 7/1"."""
    code = text.lower().rstrip(".")
    if field is TermField.FREQUENCY:
        return next(
            (name for name, its in _FREQUENCY_CODES.items() if code in its.split("|")), text
        )
    if field is TermField.DUE and re.fullmatch(r"(?:day )?\d\d?", code):
        return f"{code}th"
    if field is TermField.DUE and (often := _OFTEN_AND_DAY.fullmatch(code)):
        return f"{spelt_out(often[1], TermField.FREQUENCY, order)} {often[2]}"
    if field is TermField.DUE and _PAIRS.fullmatch(code):
        return _days_in_figures(code, order) or text
    return text


def _days_in_figures(text: str, order: DayOrder | None) -> str:
    """Several due days fall in different months, which shows whether day or month comes first."""
    pairs = [(int(first), int(second)) for first, second in _PAIR.findall(text)]
    readings = {}
    for one in DayOrder:
        with suppress(ValueError):
            ordered = pairs if one is DayOrder.MONTH_FIRST else [pair[::-1] for pair in pairs]
            days = sorted(date(_LEAP_YEAR, month, day) for month, day in ordered)
            if len({day.month for day in days}) == len(days):
                readings[one] = " and ".join(f"{day.day} {day:%B}" for day in days)
    if order in readings:
        return readings[order]
    return next(iter(readings.values())) if len(set(readings.values())) == 1 else ""
