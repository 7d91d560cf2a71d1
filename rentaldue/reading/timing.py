# ruff: noqa: E501
"""What words say of time: how often and when rent is due, its grace, and the length of the term."""

from collections.abc import Iterator
from decimal import Decimal

from rentaldue.reading.shapes import FIGURE, Shape, either
from rentaldue.standard.dates import MONTH_NAME, MONTHS
from rentaldue.standard.grace import Grace, GraceUnit
from rentaldue.standard.provisions import AtSigning, InParts, Provision, TermLength, Topic, Unread
from rentaldue.standard.schedule import FixedDay, Frequency, Price

MAY_RUN_LONGER = Unread(Topic.LIFE, "says that the term may have been extended")
"""It matters only to a due that is past the term on record."""

ROLLING = r"(?:year to year|month to month|mtm|evergreen|rolling|periodic|hold(?:ing)? ?over|auto ?renew\w*)"
PAID_UP = r"(?:paid up|pre ?paid (?:in full )?for the (?:\w+ )?term)"
AT_SIGNING = r"(?:at|on|upon|with) (?:the )?(?:signing|execution|signature|commencement(?! date| of (?!the (?:lease|term))))"
FREQUENCIES = {
    Frequency.PAID_UP: PAID_UP,
    Frequency.HALF_YEARLY: r"half (?:yearly|year)|semi ?annual\w*|twice (?:a year|yearly|annually|per year)",
    Frequency.QUARTERLY: r"quarterly|(?:each|every|per|a|the) (?:calendar )?quarter|quarter days?",
    Frequency.MONTHLY: r"monthly|(?:each|every|per|a|of|of the) (?:calendar )?month",
    Frequency.YEARLY: r"annual\w*|yearly|annum|anniversar(?:y|ies)|(?:each|every|per|a) (?:\w+ )?year",
    Frequency.ONCE: r"once(?! (?:a|each|per|every|in|yearly|annually))|lump sum|single payment",
}
_EVERY_MONTHS = {frequency.months: frequency for frequency in reversed(list(Frequency)[:4])}
_NOT_COMPUTED = Unread(Topic.DATE, "has a frequency that is not computed")
_QUARTER_DAYS = (FixedDay(25, 3), FixedDay(24, 6), FixedDay(29, 9), FixedDay(25, 12))
_NAMED_DAYS = dict(
    zip(("lady day", "midsummer", "michaelmas", "christmas"), _QUARTER_DAYS, strict=True)
)
_PLAIN_DUE = either(r"""
    (?:on|at|by) or (?:before|prior to)|(?:no|not) later than|(?:before|prior to) (?:each|the) anniversary
    NUMBER (?!time|off)(?:\w+ )?(?:payment|sum|install?ment)|ORDINAL day of (?:each|every|the) (?:lease|contract) year
    (?:from|starting|beginning|commencing)(?: on| with)? the ORDINAL anniversary|after the ORDINAL(?: year)?
    (?:without|no|courtesy) ~3 (?:demand|deduction|notice|invoice)|(?:whether or )?not invoiced|whether or not|or not
    within the (?:\w+ )?term|for the following year|not on the anniversary
    (?:whitsun\w*|martinmas|lammas|candlemas)(?= , DAY)
""")
_SIGNING_AND_AFTER = r"(?:^|(?<=, )|(?<=advance ))(?:signing|execution|commencement|start)(?: date)?(?= (?:and|,|then|\+) )"
_FIRST_AT_THE_START = (
    r"ORDINAL (?:payment|RENT) (?:due )?(?:on|at) (?:the )?(?:effective|commencement|start) date"
)
_EQUAL_PARTS = r"(?:(NUMBER) )?equal(?= (?:\w+ ){0,2}(?:install?ments|parts|halves|payments))"
_MONTH = rf"(?!may (?!and |per )\w){MONTH_NAME}"
_LISTED_MONTH = (
    rf"(?:(?<=[_,] )|(?<=and |per )){_MONTH}|{_MONTH}(?= (?:,|per|and|{_MONTH}|_)(?!\S))"
)
_SHIFTS_DUE = either(rf"""
    {FIGURE}|arrears?|before|prior|after|following|within|end|last|invoice\w*|demand|notice|unless|if
    every other|alternate|bi ?\w+ly|(?:bi|tri) annual|(?:semi|twice) (?:a )?month\w*|[bt]\w+ennial\w*|seasonal\w*|week\w*|daily|install?ments|except|not|tb[acd]
    {_MONTH}|calendar year|(?:annual\w*|yearly) or \w+ly|anniversary of ~2 (?:cod|operations?|production|construction)
    harvest|whitsun\w*|martinmas|lammas|candlemas|scottish|modern|fiscal|\?
""")
_NO_END = either(rf"""
    perpetu\w+|in perpetuity|indefinite|permanent|none|life of .*|{ROLLING}|open ended|ongoing|at will
    (?:(?:for )?(?:so|as) long as|while) (?:\w+ ){{0,5}}(?:used?|needed|required|operat\w+|maintained|stored)(?: [a-z]+){{0,5}}
    until (?:surrender\w*|terminat\w+|releas\w+|revo[ck]\w+|abandon\w+|reclaimed|cancell?ed|(?:further )?notice)
""")

_OPEN = "(?:business|working|banking|bank|work|clear business|trading|court)"
_OPEN_DAY = rf"(?:{_OPEN} ?days?|weekdays?)"
_LENGTH = either(rf"""
    (?P<count>NUMBER) (?:- )?(?:, )?(?:(?:calendar|consecutive|full|straight|running|natural|ordinary|more|further|additional|extra|grace|cure) ){{0,2}}(?P<unit>{_OPEN_DAY}|days?|d|cd|weeks?|wks?|months?)
    (?P<nth>ORDINAL) (?:calendar )?(?P<nth_unit>{_OPEN_DAY}|day)(?= after| following| from| past| next)
    (?:a|the) (?:calendar )?(?P<single>week|fortnight|month)(?! of| end| ORDINAL)|(?:net|\+|through day|grace days :) (?P<net>NUMBER)(?! (?:\w+ )?(?:days?|d|weeks?|months?))
""")
_NOT_OPEN = rf"(?:not|non)(?: be| being)?(?: an?)? (?:{_OPEN}(?: ?days?)?|one|open|day on which)"
_CLOSED = either(
    r"week ?ends?|saturdays?|sundays?|sat|sun|holidays?|closed|shut|closure|listed days?|days? off"
)
_MOVES = either(r"""
    exten[ds]\w*|roll\w*|carr(?:y|ies|ied|ying|yover)|mov\w+|push\w*|shift\w*|slid\w+|slips?|bump\w*|adjust\w*|stretch\w*|lengthen\w*|add|adds|added|savings|enlarg\w+|forward|tolls?
    (?:run|runs|running|go|goes|going) (?:on|over)|defer\w*|postpon\w+|allowance|indulgence|(?:extra|more) (?:time|days?)|skipped|(?:weekend|holiday|day) rule
""")
_NEXT_OPEN = either(rf"""
    (?:next|following|succeeding|subsequent|ORDINAL) ~3 (?:{_OPEN_DAY}|open\w*|monday|bd)|nbd|next NUMBER(?= that|$)|reopen\w*|opens again|(?:to|then|on|until|else) the next(?: one| day)?(?! \w+ly)
    (?:next|following|ORDINAL) (?:\w+ )?day (?:that|which|on which|when|the|not)|(?:{_OPEN_DAY}) (?:after|following|next|extension|roll\w*|convention|carryover)
""")
_STAYS_PUT = either(rf"""
    (?:no|not|never|without|nor|nothing)(?: (?!closed )[^\s;,]+){{0,5}}? (?:{_MOVES}|{_NEXT_OPEN})|(?:extension|convention|rule) ~4 not apply|{_NEXT_OPEN} (?:\w+ ){{0,3}}(?:struck|stricken|deleted|disapplied)|(?:{_MOVES}|convention) (?:[:=] |is |does |was |has been |language )?(?:n|no|none|not|struck|stricken|deleted|excluded|disapplied)
""")
_COUNTS_CLOSED = either(rf"""
    {_CLOSED} ~3 (?:included|including|count|counted|inclusive|alike)|(?:including|counting|includes|inclusive of) ~2 {_CLOSED}
    or no|or not|all days count|length , closed$|regardless|irrespective|notwithstanding|even (?:if|when|where|though|on)|no (?:matter|difference)|still
""")
_NOTICE = (
    r"notice|notif\w+|demand\w*|invoic\w+|reminder|letter|request|billing|in writing|receipt of|nod"
)
_NO_NOTICE = (
    rf"on demand|(?:no|without|not) ~3 (?:{_NOTICE})(?: or \w+)?|(?:{_NOTICE}) ~4 (?:not|waived)"
)
_DUE_DATE = either(r"""
    due|annivers\w+|rpd|payable|(?:RENT|payment|quarter|rental|said|such|that|the|each|same) (?:\w+ )?(?:date|day)|DAY|that|it|then|which|expiry|year
""")
_OTHER_START = rf"length (?:, )?(?:\w+ )?(?:after|from|following)(?= \w)(?! (?:{_OPEN_DAY})|(?: \S+){{0,9}}? {_DUE_DATE}(?!\S))"
_NO_GRACE = either(r"""
    none|nil|(?:no|without|not any) ~2 (?:grace|cure|days|period)|grace ~2 (?:none|not allowed)
    time (?:is|being) of the essence|automatic\w*|(?:no|not) later than ~3 (?:anniversary|due date)
    (?:on or before|by) the (?:\w+ ){0,2}(?:anniversary|date)
""")
_SHIFTS_GRACE = either(rf"""
    {FIGURE}|(?:days?|length) (?:before(?! \w+ (?:can|may)| it| ~2 (?:OTHER|interest|default))|prior|ahead|in advance)|preceding|previous|back|earlier|discretion\w*|length on which|only those
    (?:exclud\w+|except\w*|not count\w*) (?!the anniversary|the due|the RENT day)\S+|not (?:\w+ )?counted|only (?:{_OPEN_DAY})|(?:{_OPEN_DAY}) (?:only|count)|in {_OPEN} days|reinstat\w+
    end of (?:the )?(?:\w+ )?(?:month|quarter|year)|month end|hours|reasonable|unless (?:otherwise|extended)|may be extended|once|only (?:if|for|where|when)(?! day| the last| it| _)
    was(?! confirmed| checked)|formerly|previously|amended|reduced|increased(?! by ~2 OTHER)|asked|propos\w+|twice|(?:year|time|payment) only|disputed?|tb[acd]|\?
    (?:counting|including|includes|inclusive of) (?:the )?(?:anniversary|due date)|approx\w*|about|or so|(?:other than|apart from|not apply to) ~4 (?:RENT|non ?payment|monetary)
    (?<=length )if (?:lessee|tenant) (?!fails)\w+|deficiency|may (?:allow|grant)|length to (?:remove|vacate|restore)
""")
_FIRST_AT_SIGNING = rf"(?:ORDINAL (?:year )?(?:payment|RENT) ~3 )?{AT_SIGNING}|{_SIGNING_AND_AFTER}|{_FIRST_AT_THE_START}"
_NO_LENGTH = r"(?:PERCENT|MONEY)(?: (?:per|a) (?:annum|month|year|day))?|NUMBER [ap] ?m|(?:cut|shortened|varied|up|down) from (?:the )?NUMBER"
_RENEWS = r"\+|plus|with|then|auto\w*|renew\w+|(?:and )?(?:so|as) long"
_QUALIFIES_TERM = f"{FIGURE}|(?:from|after)(?! (?:the )?(?:effective|signing|lease))|or|until"


def read_due(shape: Shape) -> list[Provision]:
    """A cell or sentence that says how often rent falls due, or on which days."""
    shape = shape.copy()
    found: list[Provision] = [*_equal_parts(shape), *_frequencies(shape)]
    found += [Price(shape.number(one[0])) for one in shape.take("^MONEY")]
    shape.take(_PLAIN_DUE)
    if shape.take(_FIRST_AT_SIGNING):
        found.append(AtSigning())
    days = list(_fixed_days(shape, Frequency.ONCE in found))
    is_divided = InParts() in found
    if (is_divided or len(days) in (2, 4, 12)) and Frequency.YEARLY in found:
        found.remove(Frequency.YEARLY)  # "1 March and 1 September in each year"
    found += days
    if is_divided and len(found) == 1:
        found.append(Unread(Topic.DATE, "does not say when the parts fall due"))
    if shape.has(_SHIFTS_DUE) or not (found or shape.is_only("in advance|advance")):
        found.append(Unread(Topic.DATE, "does not plainly say when rent falls due"))
    return found


def _equal_parts(shape: Shape) -> list[Provision]:
    """As in "half on 1 March, half on 1 November". Unequal parts are left, to raise a doubt."""
    days = len(shape.find_all("DAY"))
    if days == 2 and not shape.has("equal") and shape.take("halves"):
        return [InParts()]
    parts = shape.find_all(r"FRACTION|PERCENT|half(?! year)|balance|remainder")
    sizes = {_size_of(shape, part[0]) for part in parts} - {"rest"}
    is_said_of_each = len(parts) == days or (len(parts) == 1 and shape.has(f"{parts[0][0]} each"))
    if days > 1 and is_said_of_each and sizes == {Decimal(1) / days}:
        for part in parts:
            shape.strike(part[0])
        return [InParts()]
    for equal in shape.take(_EQUAL_PARTS):
        shape.take("install?ments|parts|halves")
        times = shape.count(equal[1]) if equal[1] else 0
        if not times:
            return [InParts()]
        return [InParts(), _EVERY_MONTHS[12 // times] if times in (2, 4, 12) else _NOT_COMPUTED]
    return []


def _size_of(shape: Shape, part: str) -> object:
    if part.startswith("PERCENT"):
        return shape.number(part) / 100
    return Decimal("0.5") if part == "half" else shape.figures.get(part, "rest")


def _frequencies(shape: Shape) -> Iterator[Frequency | Unread]:
    for every in shape.take("(?:every|each) (NUMBER) (months?|years?)|(NUMBER) monthly"):
        months = shape.count(every[1] or every[3]) * (12 if "year" in every[0] else 1)
        yield _EVERY_MONTHS.get(months, _NOT_COMPUTED)
    for often in shape.take("(NUMBER) (?:x|times) (?:per |a )?year"):
        times = shape.count(often[1])
        yield _EVERY_MONTHS[12 // times] if times in (1, 2, 4, 12) else _NOT_COMPUTED
    if shape.take("NUMBER (?:- )?(?:time|off)(?: payment)?"):
        yield Frequency.ONCE
    stated = [frequency for frequency, words in FREQUENCIES.items() if shape.has(words)]
    # "Quarterly in each year" is quarterly.
    yield from [one for one in stated if one is not Frequency.YEARLY or one is stated[0]]


def _fixed_days(shape: Shape, is_once: bool) -> Iterator[FixedDay]:
    if len(shape.find_all("DAY")) == 4:
        shape.take(r"(?:modern |scottish )?quarter days")
    named = [day for name, day in _NAMED_DAYS.items() if shape.take(name)]
    yield from named or (_QUARTER_DAYS if shape.has("quarter days") else ())
    days = [shape.day(found[0]) for found in shape.take("DAY|DATE" if is_once else "DAY")]
    yield from days
    yield from _days_of_listed_months(shape, days)
    for found in shape.take("(ORDINAL) (?:day )?of (?:each|every|the) calendar quarter"):
        yield FixedDay(_day_of_month(shape, found[1]), 1)
    of_month = "(?:day )?(?:of|in) (?:the |each |every )?(?:calendar )?month"
    for found in shape.take(
        rf"""(ORDINAL) (?:{of_month}|(?:day )?(?:[,-] )?monthly)|(?<=monthly )(?:(?:in advance|[,:_-]|due|payable|paid|on|by|each|the) )*(ORDINAL)(?! of| day of)
        ^(?:(?:due|by|on|the|day) )*(ORDINAL)$"""
    ):
        yield FixedDay(_day_of_month(shape, found[found.lastindex or 0]))
    if shape.take(rf"(?:last|end) {of_month}|month end"):
        yield FixedDay(31)


def _days_of_listed_months(shape: Shape, days: list[FixedDay]) -> list[FixedDay]:
    """Months that share a day, as in "1 Jan, Apr, Jul and Oct" or "the last day of February"."""
    lead = shape.find(rf"(?:(ORDINAL)|last|end)(?: days?)? of(?= {_MONTH}(?!\S))")
    if lead and not days:
        day = _day_of_month(shape, lead[1]) if lead[1] else 31
        shape.strike(lead[0])
    elif len(days) == 1:
        day = days[0].day
    else:
        return []
    listed = []
    while more := shape.take(_LISTED_MONTH):
        listed += more
    return [FixedDay(day, MONTHS.index(month[0][:3]) + 1) for month in listed]


def _day_of_month(shape: Shape, name: str) -> int:
    day = shape.count(name)
    if not 1 <= day <= 31:
        shape.text += f" {name}"  # put back, to be reported as not understood
    return min(max(day, 1), 31)


def read_grace(shape: Shape) -> list[Provision]:
    """The whole of a grace cell, since its second sentence often says how the first is counted."""
    shape = shape.without(_NO_LENGTH)
    shape = shape.reworded(_NOT_OPEN, "closed").reworded(r"^(NUMBER)(?= \+|$)", r"\1 days")
    lengths = list(dict.fromkeys(_lengths(shape)))
    if not lengths and shape.has(_NO_GRACE):
        lengths = [(0, GraceUnit.DAYS)]
    from_notice = shape.without(_NO_NOTICE).has(_NOTICE)
    has_other_start = shape.has(_OTHER_START) and not from_notice
    days = [shape.day(one[1]) for one in shape.take("(?:from|after|following|past) (?:the )?(DAY)")]
    rolls = _rolls(shape)
    for count, _ in lengths[:1]:  # "day 30" says the length again, and a year dates the paper
        for name in shape.find_all("NUMBER|ORDINAL"):
            if shape.count(name[0]) in (1, count) or 1900 <= shape.count(name[0]) <= 2100:
                shape.strike(name[0])
    shape.take("NUMBER (?:of the|that|which)")
    found: list[Provision] = [Grace(*one, bool(rolls), from_notice) for one in lengths[:1]]
    if len(lengths) != 1 or rolls is None or has_other_start or shape.has(_SHIFTS_GRACE):
        found.append(Unread(Topic.GRACE, "does not plainly give one length of grace"))
    return [*found, *days]


def _rolls(shape: Shape) -> bool | None:
    """Whether a last day that is closed runs on. None if closed days are named to no clear end."""
    if shape.has(rf"(?:not|never) (?:end|expir|fall|laps)\w* on (?:a )?{_CLOSED}"):
        return True
    if shape.has(_STAYS_PUT):
        return False
    names_days = shape.has(f"{_CLOSED}|{_OPEN_DAY}|roll")
    if shape.has(_NEXT_OPEN) or (shape.has(_MOVES) and (names_days or shape.has("rolls"))):
        return True
    return None if names_days and not shape.has(_COUNTS_CLOSED) else False


def _lengths(shape: Shape) -> Iterator[tuple[int, GraceUnit]]:
    """Each is replaced in the shape by the word "length"."""
    for found in shape.find_all(_LENGTH):
        name = found["count"] or found["nth"] or found["net"]
        count = shape.count(name) if name else 1
        if found["nth"] and count == 1:  # "the first business day after"
            continue
        shape.strike(found[0], "length")
        unit = found["unit"] or found["nth_unit"] or found["single"] or "days"
        if name and (count != shape.number(name) or count > 9999):
            shape.text += f" {name}"  # put back, to be reported as not understood
        elif unit.startswith("month"):
            yield count, GraceUnit.MONTHS
        elif unit.startswith(("week ", "wk")) or unit in ("week", "weeks", "fortnight"):
            yield count * (14 if unit == "fortnight" else 7), GraceUnit.DAYS
        elif unit in ("day", "days", "d", "cd"):
            yield count, GraceUnit.DAYS
        else:
            yield count, GraceUnit.BUSINESS_DAYS


def read_term(shape: Shape) -> list[Provision]:
    """A cell that gives the term's length. A bare number is years."""
    if shape.is_only(_NO_END):
        return []
    first, *renewals = shape.split(_RENEWS) or [shape]
    runs_on = bool(renewals) or shape.has(r"renew\w+")
    if (
        renewals
        and first.has("NUMBER")
        and shape.has(r"NUMBER \+ NUMBER$|options?|renew\w+|exten\w+|long")
    ):
        shape = first
    shape = shape.copy()
    lengths = shape.take("(NUMBER) (?:- )?(years?|y|months?)|^(NUMBER)$")
    months = sum(
        shape.number(found[1] or found[3]) * (1 if "month" in found[0] else 12) for found in lengths
    )
    is_one_length = len({"month" in found[0] for found in lengths}) == len(lengths)
    is_qualified = shape.has(_QUALIFIES_TERM)
    if not is_one_length or not 0 < months < 12_000 or months % 1 or is_qualified:
        return [Unread(Topic.LIFE, "does not plainly give the length of the term")]
    return [TermLength(int(months)), *([MAY_RUN_LONGER] if runs_on else [])]
