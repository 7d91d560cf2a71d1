# ruff: noqa: E501
"""What a payment's memo says: the periods that it names, what it was for, whether it reverses."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum, auto
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from rentaldue.reading.spelling import fold, phrases, word_list
from rentaldue.standard.dates import MONTH_NAME, MONTHS, DayOrder, find_dates

NO_YEAR = 4
"""Stands for the year of "Q3" or "May rent". It is a leap year."""


class Purpose(Enum):
    RENT = auto()
    OTHER = auto()
    UNSAID = auto()


@dataclass(frozen=True, slots=True)
class Stretch:
    """A day, month, quarter, half or year of the calendar, or a range that starts with one."""

    starts: tuple[date, ...]
    """Two for a date that can be read in either order."""
    months: int
    """0 for a day."""
    until: date | None = None
    """The last day of a range."""
    ends: bool = False
    """The period paid for ends here: "year ending May 2027"."""
    loose: bool = False
    """It may mean something else: "FY27" may start in 2026, and "May 25" may be a day."""

    @property
    def last(self) -> date:
        start = max(self.starts)
        return _last_day(start, self.months) if self.months else start


@lru_cache(maxsize=1 << 12)
def _last_day(start: date, months: int) -> date:
    return start + relativedelta(months=months, days=-1)


@dataclass(frozen=True, slots=True)
class Numbered:
    number: int
    is_anniversary: bool
    """Otherwise it is a lease year, which starts on one anniversary and ends on the next."""


@dataclass(frozen=True, slots=True)
class Vague:
    """Words for some other period that do not say which, such as "arrears" or "next year"."""


Period = Stretch | Numbered | Vague


@dataclass(frozen=True, slots=True)
class Memo:
    periods: tuple[Period, ...]
    reverses: bool
    purpose: Purpose


_RENT = phrases("memos.rent")
_A_YEARS_LEASE = re.compile(r"\blease (?:for )?20\d\d(?:[-/]\d{2,4})?(?:$|;)")
_OTHER = phrases("memos.other")
_HIRE = phrases("memos.hire")
_NO_PURPOSE = phrases("memos.no_purpose")
_JOINS = re.compile(r"\b(?:and|plus|incl\w*)\b|[&+]")
_A_CHARGE = re.compile(r"\b(?:fees?|charges?)\b")
_REVERSES = phrases("memos.reverses")
_AGAIN = phrases("memos.again")

_NUMBERS = {
    word: number
    for kind in ("cardinals", "ordinals", "romans")
    for number, word in enumerate(word_list(f"memos.{kind}"), start=1)
}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "thirtieth": 30, "fortieth": 40}
_IN_WORDS = rf"(?:(?:twenty|thirty|forty)[ -])?(?:{'|'.join(_NUMBERS)})|thirtieth|fortieth"
_ORDINAL = rf"(?P<n>\d\d?(?:st|nd|rd|th|d)|(?:{_IN_WORDS})(?<=st|nd|rd|th))"
_COUNT = rf"[ .#:-]*(?:no\.? ?|number )?(?P<n>\d\d?(?![\d/]|[.,]\d| of )|{_IN_WORDS})(?![a-z])"
_YEAR = r"(?:19[89]|20[0-7])\d"
_START, _END = r"(?<![a-z\d])", r"(?![a-z\d]|[.,]\d\d(?!\d))"
_OF_YEAR = rf"(?:[ ,./-]*(?:of )?(?:fy ?)?'?(?P<y>{_YEAR}|\d\d){_END})"
_ASIDE = re.compile(
    r"(?:\b(?:dated|dtd|dt|signed|executed|paid|pd|mailed|sent|issued|reissued|posted|recorded|not"
    r"|ck|chk|chq|check|cheque|inv|invoice|voucher|box|vol|volume|book|bk|page|pg|acct|account|act"
    r"|abstract|batch|ref|trace|conf|cc|gl|po|lot|tract|tr|parcel|unit|site|sec|section|block|suite"
    r"|same as|(?:at|under|per) (?:the|our)|(?:ach|wire|opinion|letter|notice|lease) of|since|u/[aw])"
    r"(?: late)?(?: in| on| of| no| number)?[ .:#]*|[$£€#@] ?)$"
)
_NUMBERED_LAND = re.compile(r"\d (?:site|unit|tract|parcel|lot|block) $")
"""In "Plant 14 site 2026", the land already has its number."""
_NO_PERIOD_AFTER = re.compile(
    r" ?(?:rates?|acres?|ac|nma|amendment|audit|county|act|level|sq|ft|%|was paid|(?:\w+ )?(?:road|rd|street|ave))\b"
)
_RANGE = re.compile(r" ?(?:-+|to|thru|through|until|till|up to|/) ?")
_ENDING = re.compile(
    r"\b(?:end(?:ing|ed|s)?|expiring|y/?e|p/e|(?:year|yr|months?|quarter|qtr) (?:to|thru|through))(?: on)?[ .:]*$"
)
_SQUEEZED_DATE = re.compile(rf"(?<!\d)(\d\d)({MONTH_NAME})({_YEAR})")
_SLASHED_DATE = re.compile(rf"\b({MONTH_NAME}) (\d\d?)/(\d\d)\b")
_SHORT_RANGE = re.compile(
    r"(?<![\d/.])(?P<start>\d\d?(?P<gap>[/.])\d\d?)(?P=gap)? ?(?:-|to)? ?"
    r"(?<![\d/.])(?P<end>\d\d?(?P=gap)\d\d?(?P=gap)\d{2,4}|\d{4}-\d\d-\d\d)(?![\d/])"
)
"""Only its last day has a year: "25/03 - 23/06/26"."""
_QUARTER_DAYS = {
    "lady day": "25 march", "midsummer": "24 june", "michaelmas": "29 september",
    "christmas": "25 december", "xmas": "25 december",
}  # fmt: skip
_QUARTER_DAY = re.compile(rf"\b(?:{'|'.join(_QUARTER_DAYS)})(?= {_YEAR}\b)")
_VAGUE = phrases("memos.vague")


@lru_cache(maxsize=1 << 16)
def read_memo(text: str, ids: tuple[str, ...] = (), order: DayOrder | None = None) -> Memo:
    """`ids` are the agreements' names as the text spells them. "MAR-12" among them is no date."""
    text = fold(text)
    for words in ids:
        text = (
            re.sub(rf"(?<!\d){re.escape(fold(words))}", " ; ", text)
            if words[:1].isdigit()
            else text.replace(fold(words), " ; ")
        )
    return _read_rest(text, order)


@lru_cache(maxsize=1 << 16)
def purpose_of(text: str) -> Purpose:
    """Words that speak both of rent and of something else, such as "rent and rates", are unsaid."""
    text = _NO_PURPOSE.sub(" ", fold(text))
    rest, hires = _HIRE.subn(" ", text)
    rest, rents = (
        _RENT.subn(" ", rest) if "deposit" not in rest or not _OTHER.search(rest) else (rest, 0)
    )
    if hires or _OTHER.search(rest):
        return Purpose.UNSAID if rents else Purpose.OTHER
    return Purpose.RENT if rents or _A_YEARS_LEASE.search(text) else Purpose.UNSAID


@lru_cache(maxsize=1 << 14)
def is_rent_and_more(text: str) -> bool:
    """One sum for rent and for another charge, as in "rent and trash fee"."""
    rest, rents = _RENT.subn("rent", _NO_PURPOSE.sub(" ", fold(text)))
    if not rents or not (joined := _JOINS.search(rest)):
        return False
    sides = (rest[: joined.start()], rest[joined.end() :])
    return bool(_OTHER.search(rest)) or any(
        _A_CHARGE.search(one) for one in sides if "rent" not in one
    )


def mentions_rent(text: str) -> bool:
    """Even beside something else, as in "rent and service charges"."""
    return bool(_RENT.search(fold(text)))


@lru_cache(maxsize=1 << 14)  # without its ids, one memo is much like the next
def _read_rest(text: str, order: DayOrder | None) -> Memo:
    text = _SHORT_RANGE.sub(_with_its_year, text)
    text = _QUARTER_DAY.sub(lambda found: _QUARTER_DAYS[found[0]], text)
    text = _SQUEEZED_DATE.sub(r"\1 \2 \3", _SLASHED_DATE.sub(r"\1 \2, 20\3", text))
    undoing = _REVERSES.search(text)
    reverses = bool(undoing) and not _AGAIN.search(text)
    periods = tuple(dict.fromkeys(_periods(text, order)))
    if not periods and _VAGUE.search(text):
        periods = (Vague(),)
    return Memo(periods, reverses, purpose_of(text))


def _with_its_year(found: re.Match[str]) -> str:
    for last in (day for end in find_dates(found["end"]) for day in sorted(end.candidates())):
        for year in (last.year, last.year - 1):
            start = f"{found['start']}{found['gap']}{year}"
            if any(min(first.candidates()) < last for first in find_dates(start)):
                return f"{start} - {found['end']}"
    return found[0]


def _periods(text: str, order: DayOrder | None) -> Iterator[Period]:
    found = sorted(_mentions(text, order), key=lambda mention: mention[0])
    while found:
        start, end, period = found.pop(0)
        before = text[max(start - 40, 0) : start]
        if isinstance(period, Stretch):
            if (
                found
                and isinstance(to := found[0][2], Stretch)
                and _RANGE.fullmatch(text, end, found[0][0])
            ):
                period, end = _range(period, to), found.pop(0)[1]
            elif _ENDING.search(before):
                period = replace(period, ends=True)
        is_aside = _ASIDE.search(before) and not _NUMBERED_LAND.search(before)
        if _RENT.match(text, start):  # "Inv RNT2026" is no mere number
            is_aside = False
        if not is_aside and not _NO_PERIOD_AFTER.match(text, end):
            yield period


def _range(first: Stretch, last: Stretch) -> Stretch:
    starts = first.starts
    if starts[0].year == NO_YEAR and last.last.year != NO_YEAR:  # "Jan-Mar 2026"
        start = starts[0] + relativedelta(year=last.last.year)
        starts = (start if start <= last.last else start - relativedelta(years=1),)
    until = last.last
    if not first.months:
        for start in starts:  # "1/12/25 - 1/11/26" is whole months one way
            for end in last.starts:
                if start < end and (end + relativedelta(days=1)).day == start.day:
                    return Stretch((start,), 0, end)
    if first.months == last.months == 12 and until.year - starts[0].year == 1:
        return Stretch(starts, 12, until=first.last)
    return Stretch(starts, first.months, until)


def _mentions(text: str, order: DayOrder | None) -> Iterator[tuple[int, int, Period]]:
    """Each form takes its words out of the text, so that a later one cannot read them again."""
    days = find_dates(text) if re.search(r"\d\D{1,12}\d", text) else ()
    for day in days:
        if not re.fullmatch(r"\d\d ?- ?[a-z]+ ?\d\d", text[day.start : day.end]) or not re.search(
            rf"{MONTH_NAME} ?$", text[max(day.start - 10, 0) : day.start]
        ):
            yield day.start, day.end, Stretch(tuple(sorted(day.candidates(order))), 0)
            text = text[: day.start] + "\0" * (day.end - day.start) + text[day.end :]
    for pattern, read in _FORMS:
        pieces, done = [], 0
        for match in pattern.finditer(text):
            if period := read(match):
                yield match.start(), match.end(), period
                pieces += [text[done : match.start()], "\0" * len(match[0])]
                done = match.end()
        text = "".join([*pieces, text[done:]])


def _year(match: re.Match[str]) -> int:
    digits = match.groupdict().get("y")
    return NO_YEAR if not digits else int(digits) + (2000 if len(digits) == 2 else 0)


def _number(words: str) -> int:
    if words[0].isdigit():
        return int(words.rstrip("stndrh"))
    return sum(_TENS.get(word) or _NUMBERS[word] for word in re.split("[ -]", words))


def _compact_day(match: re.Match[str]) -> Period | None:
    digits = match[0]
    written = digits if len(digits) == 8 else f"20{digits[4:]}{digits[:4]}"
    days = find_dates(f"{written[:4]}-{written[4:6]}-{written[6:]}")
    return Stretch(tuple(days[0].candidates()), 0) if days else None


def _month(match: re.Match[str]) -> Period:
    name, year = match["m"], _year(match)
    month = int(name) if name.isdigit() else MONTHS.index(name[:3]) + 1
    may_be_day = bool(re.fullmatch(r"[a-z]+\.? (?:[012]\d|3[01])", match[0]))
    return Stretch((date(year, month, 1),), 1, loose=may_be_day)


def _part_of_year(months: int) -> Callable[[re.Match[str]], Period | None]:
    def read(match: re.Match[str]) -> Period | None:
        month = (_number(match["n"]) - 1) * months + 1
        return Stretch((date(_year(match), month, 1),), months) if 0 < month < 13 else None

    return read


def _two_years(match: re.Match[str]) -> Period | None:
    first, last = _year(match), 2000 + int(match["to"][-2:])
    if not 0 < last - first <= (10 if len(match["y"]) == 4 else 1):
        return None
    return _range(Stretch((date(first, 1, 1),), 12), Stretch((date(last, 1, 1),), 12))


def _one_year(match: re.Match[str]) -> Period:
    return Stretch((date(_year(match), 1, 1),), 12, loose=match[0].startswith("fy"))


_RENT_STEM = r"(?:rent|rental|rntl|rnt|fee|pmt|dr|roy|annual|option|lease year|for)"
_FORMS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], Period | None]], ...] = tuple(
    (re.compile(pattern), read)
    for pattern, read in (
        (
            rf"{_START}(?:20[1-4]\d{{5}}|\d{{6}}(?=-\d{{6}}\b)|(?<=\d{{6}}-)\d{{6}}|(?<=due )\d{{6}}){_END}",
            _compact_day,
        ),
        (
            rf"{_START}{_ORDINAL}[ -](?:(?:yearly|lease|annual) )?(?:anniv|annv|ann\b|annual)\w*",
            lambda m: Numbered(_number(m["n"]), True),
        ),
        (
            rf"(?:anniv[a-z]*|{_START}(?:annv|ann)){_COUNT}",
            lambda m: Numbered(_number(m["n"]), True),
        ),
        (
            rf"{_START}{_ORDINAL}[ -](?:(?:lease|rental|option|contract) )?(?:year|yr)\b",
            lambda m: Numbered(_number(m["n"]), False),
        ),
        (rf"{_START}(?P<y>{_YEAR})[ -]?q(?P<n>[1-4]){_END}", _part_of_year(3)),
        (rf"{_START}(?:q|qtr\.? ?|quarter )(?P<n>[1-4])(?:{_OF_YEAR}|{_END})", _part_of_year(3)),
        (
            rf"{_START}(?P<n>[1-4](?:st|nd|rd|th)?|first|second|third|fourth) ?(?:quarter|qtr|q)(?:{_OF_YEAR}|{_END})",
            _part_of_year(3),
        ),
        (rf"{_START}h(?P<n>[12])(?=[ /-]){_OF_YEAR}", _part_of_year(6)),
        (rf"{_START}(?P<m>{MONTH_NAME})\.?{_OF_YEAR}", _month),
        (
            rf"(?<![\d/.-])(?:fy ?)?(?P<y>{_YEAR}|(?<![a-z])[23]\d) ?[-/] ?(?P<to>{_YEAR}|\d\d){_END}(?![/-]\d)",
            _two_years,
        ),
        (
            rf"(?:(?<![a-z\d/.-])|(?<=/\d{{4}}-))(?P<m>0?[1-9]|1[0-2])[/-](?P<y>{_YEAR}){_END}",
            _month,
        ),
        (rf"{_START}(?P<y>{_YEAR})[/-](?P<m>0[1-9]|1[0-2]){_END}", _month),
        (rf"{_START}(?P<m>{MONTH_NAME}){_END}", _month),
        (rf"{_START}(?:[fc]y ?'?|')(?P<y>{_YEAR}|[1-4]\d){_END}", _one_year),
        (rf"{_START}(?:year|yr|ly|y){_COUNT}", lambda m: Numbered(_number(m["n"]), False)),
        (
            rf"(?:(?<![a-z\d])(?<!\d[.,/-])|{_RENT_STEM}|yr)(?P<y>{_YEAR})(?:{_RENT_STEM}|{_END})(?!-[a-z]-|-\d\d)",
            _one_year,
        ),
        (rf"{_RENT_STEM} ?(?P<y>[23]\d)(?=$|[ ,;]+(?![\d ]|of|ac|day|claim))", _one_year),
    )
)
