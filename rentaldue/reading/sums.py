# ruff: noqa: E501
"""What words say of the sum: price, quantity, steps, escalator, minimum and rounding."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from dateutil.relativedelta import relativedelta

from rentaldue.reading.shapes import FIGURE, Shape, either
from rentaldue.reading.steps import (
    FROM,
    LAST_LEASE_YEAR,
    ONWARD,
    PERIOD,
    YEAR,
    first_day_of,
    joined_periods,
    period_of,
    span_of,
    steps_of,
    with_ranges,
    with_years_marked,
)
from rentaldue.standard.dates import MONTH_NAME, MONTHS
from rentaldue.standard.provisions import (
    Minimum,
    PricedOn,
    PricedPer,
    Provision,
    Quantity,
    RoundsUp,
    TermField,
    Topic,
    Unread,
)
from rentaldue.standard.schedule import Escalator, Frequency, Price, Step

MEASURE = either(r"""
    acres?|hectares?|square (?:foot|meters?|miles?|yards?)|foot|meters?|miles?|kilometers?|km|m|rods?
    yards?|chains?|mw|megawatts?|kw|towers?|turbines?|poles?|pylons?|wells?|claims?|sites?|units?
    spaces?|structures?|faces?|pads?|crossings?|lots?|parcels?|head|aums?|installations?|cells?|bores?|megalit\w+|antennas?|cabinets?
""")
_KIND_OF_UNIT = either("""
    net|gross|mineral|surface|royalty|linear|lineal|lin|running|leased|rentable|tillable|usable|fenced
    installed|nameplate|unpatented|lode|mining|wind|such|full|whole|irrigated|disturbed|deeded
""")
UNIT = rf"(?:{_KIND_OF_UNIT} ){{0,3}}{MEASURE}"
PER_UNIT = rf"(?:per|an?|the(?! site| unit| parcel| lot| well| tower| pad)|each|every) {UNIT}"
YEARLY = either("""
    (?:per|an?|each|every|by the) (?:lease |contract |calendar |option )?(?:year|annum|anniversary)
    (?<!semi )(?<!half )(?:annual|annually|yearly)
""")
INDEX = either("""
    cpi|cpih|rpi|ppi|hicp|index|indexed|indexation|inflation|cost of living|deflator|cola
    market (?:RENT|value|rate|review)|RENT reviews?|appraisal|appraised
""")
RISE = either(r"""
    increas\w+|escalat\w+|rais\w+|ris(?:e|es|ing)|(?:go|goes|going|step|steps|stepped) up|uplift\w*|(?:^|(?<=RENT )|(?<=, ))up(?= MONEY| PERCENT| by)
    enhanced|bump\w*|grow\w*|(?<!tower )(?<!the )(?<!fenced )(?<!equipment )compound\w*|adjust\w* upwards?|\+|(?:then )?plus(?= PERCENT (?:each|every) )
""")
CHANGE = either(rf"""
    {RISE}|decreas\w+|reduc\w+|lower\w*|doubl\w+|tripl\w+|halv\w+|half|twice|adjust\w*|revis\w+
    review\w*|reset|redetermin\w+|renegotiat\w+|recalculat\w+|var(?:y|ies|ied|iable)|prorat\w+
    pro rata|proportion\w*|apportion\w*|discount\w*|rebate\w*|surcharge\w*|greater|higher|lesser
    minimum|maximum|cap|capped|steps?|stepped|sliding|graduated|multipl\w+|percentage|drops|falls to
""")
_QUALIFIES = either(rf"""
    {CHANGE}|{FIGURE}|OTHER|if|unless|until|except\w*|subject|provided|plus|less|minus|but|not|no|or
    when|whenever|once|after|before|prior|thereafter|then|during|while|pending|together|addition\w*
    further|extra|credit\w*|deduct\w*|offset|recoup\w*|share|revenues?|vat|gst|hst|was|were|formerly
    previously|original\w*|old|new|estimate\w*|approx\w*|about|tb[acd]|disputed?|propos\w+|waived?
    see|amended|superseded|times|x|each (?:owner|lessor)|every other|alternate|biennial\w*|\?
    (?:per|an?|each|every) (?:day|week|ton|tonne|barrel|bushel|load|mwh|hour)|daily|weekly|bi ?annual\w*|abated|ask\w*
    may(?! be (?:paid|made|tendered))|(?:^|(?<=by )|(?<=of )|(?<=pay ))up to|(?:so|as) long as|in (?:the )?(?:event|case)|should|cents|pence|mills|in kind|for the (?:whole |entire )?term(?! of)
""")
"""Words that could make the sum other than it seems, wherever no pattern has accounted for them."""
_PER_SOMETHING_ELSE = rf"per(?! (?:(?!per |an? |each )\w+ ){{0,2}}(?:{UNIT}|years?|annum|anniversary|month|quarter|lease|agreement|contract|CITE|_)(?!\S)) \w+"
_FOR_EACH_OF_SOMETHING = rf"^MONEY (?:apiece|each$|each (?:,|{YEARLY})|(?:an?|each) (?!(?:\w+ )?(?:{UNIT}|years?|anniversary|month|quarter|half|time|payment|RENT|install?ment|{MONTH_NAME})(?!\S))[a-z]+)"
_VARIES = either(r"""
    PERCENT|escalat\w+|compound\w*|review\w*|reset|redetermin\w+|recalculat\w+|var(?:y|ies|iable)
    sliding|graduated|stepped|percentage|revenues?|share
""")
_PLAIN = either(r"""
    (?:on or |at or )?(?:before|prior to|by) (?:each|the|every) ~3 (?:anniversary|date)
    ^(?:stepped|steps)(?: RENT)?(?= [:-])|(?:no|not) later than|more or less|or thereabouts|during the (?:\w+ ){0,2}(?:term|continuance|life)|while this \w+ is (?:in effect|effective|in force)|(?:not|non) refundable|once (?:a|each|per) year
    (?:no|without|not subject to)(?: any)? (?:escalat\w+|increases?|bumps?|reviews?|index\w*|deductions?|vat|gst)(?: or \w+(?: off)?)?
    as it then stands|then (?:current|in effect|in force|payable|applicable|existing)|or tender
    (?:(?:his|her|their) (?:half|share|part)|split FRACTION|shared pro rata)$
    ORDINAL day of(?= (?:the ORDINAL|each) (?:\w+ )?(?:lease|contract) year)|(?:heirs|successors) or assigns|(?:see|per) CITE|not applicable|(?<!the )NUMBER (?:\w+ )?(?:payment|sum|lump|installment|check)|fixed for (?:the )?term
    (?:once|NUMBER time) (?:per year|yearly|annually)|not (?:\w+ ){0,2}(?:based|acreage)|clear of all deductions|during development|(?:per|each) OTHER year
    (?:vat|gst|hst) (?:inclusive|exclusive)|(?:including|plus|\+|ex|excl|excluding) (?:vat|gst|hst)|after the rate of|(?<=\w )\+(?= [a-z])|ORDINAL(?= agreed)|in total revenue|total revenue|(?:unchanged|fixed) for NUMBER years
    (?:to be )?divided (?:among|between) ~2 owners ~4 interests?
    without (?:\w+ ){0,2}(?:notice|demand|offset|deduction|abatement)(?: (?:,|or|and) (?:or )?(?:notice|demand|offset|set ?off|deduction|abatement|counterclaim)){0,4}
    (?:for|under) NUMBER (?=lease)\w+|then being paid|following NUMBER month period|until the (?:lease|term) (?:terminates|ends|expires)|(?:year|term) during which
""")
_ROUNDS_UP = either(r"""
    (?:or|and) (?:for )?(?:any |each |a )?(?:fraction|fractional|part|portion|partial)(?: part)?(?: thereof| acre| hectare| of (?:an? \w+|NUMBER))?
    round\w* (?:(?:the )?(?:acre\w*|hectares|area|quantity) )?(?:up(?:wards?)?(?: to (?:the )?(?:next|nearest)(?: highest| higher)?(?: whole| full)?)?|to (?:the )?next(?: highest| higher)?(?: whole| full)?)
    (?:fraction|part|partial|fractional) ~4 (?:count|treat|deem|charg|bill)\w* ~2 (?:whole|full)
""")
_PRICE = either(rf"""
    (?:(?P<unit_first>{PER_UNIT}) ~7 )?(?P<sum>MONEY)(?P<tail>(?: (?:, )?(?:{YEARLY}|RENT|(?:for |upon |on )?{PER_UNIT}|(?:per|an?|each|every) (?:calendar )?(?:month|quarter|half year))){{0,4}})
""")
_LEAST = either("""
    (?:but |subject to (?:an? )?)?(?:minimum|floor|at least)|(?:but )?(?:not|no|never|in no (?:event|case|year)) ~6 (?:less|lower) than
    (?:not|never) (?:fall |drop |go )?below
""")
_GREATER = r"(?:greater|higher|larger) of|whichever ~2 (?:greater|higher|larger|more)"
_GREATER_OF_THE_RATE = (
    rf"(?:greater|higher) of (?:the )?(?:{PER_UNIT}|acreage) (?:RENT|rate) (?:or|and) (MONEY)"
)
_RECURS = either(rf"""
    (?:every|each|per) (?P<years>NUMBER|ORDINAL) (?:{YEAR}|anniversary)|(?P<years_apart>NUMBER) yearly
    (?:every|each) (?:\w+ )?(?:DAY|{YEAR}|anniversary)|{YEARLY}(?! (?:base |minimum |fixed )?RENT)|year (?:on|over) year
""")
_RISES_BY = either(rf"""
    (PERCENT)|{RISE}(?: ~3 by| of)? (MONEY)
    (MONEY)(?: {PER_UNIT})?(?: {YEARLY})? (?:increase|escalator|bump|rise|uplift)(?! to| by| of| MONEY| PERCENT)
""")
_RESTATES_RISE = either(r"""
    (?:over|above|of|on) ~8 (?:(?:prior|previous|preceding|last) (?:lease )?year|year before)|(?:just|immediately) (?:before|prior)
    (?:year|anniversary) after|thereafter|after that|reset|adjust\w*|simple|(?:not|non) compound\w*|original
""")
_FIRST_RISE = rf"(?:the )?(?P<nth>ORDINAL)(?: {RISE}| NUMBER(?= DATE| on| in))?(?: is| was| due| on| in| at)* (?:year )?(?P<when>DATE|NUMBER)"
_SO_MANY_AT = rf"(NUMBER) ({UNIT}) (?:at|x) (MONEY)(?: each(?! year| anniversary| {UNIT}))?(?!(?: \S+){{0,3}} (?:{PER_UNIT}|flat|total|in all)(?!\S))"
_CHANGES_ON = rf"((?:{RISE}|goes|went|moves|changes|drops|reduc\w+) (?:\w+ )?to (?:MONEY|NUMBER)(?: (?:{YEARLY}|{PER_UNIT}|per month|a month)){{0,2}}) (?:on(?= DATE)|with(?= the NUMBER (?:payment|RENT)))"
_SUM_WAS = r"(?:(?:RENT|fee|amount|sum|rate|figure|payment) (?:shown|listed|given|here) |(?<=\d )|(?<=acre |year )|(?<=month ))(?:is|was)"
_AS_AT = rf"{_SUM_WAS} (?:(?:the |for )(?P<year>NUMBER)(?: opening| starting)?(?: RENT| rate| figure| amount)?|(?:as (?:of|at)|the) (?P<day>DATE))"
_A_TIME = rf"(?:, )?(?:in |on )?(?P<time>(?:(?P<month>{MONTH_NAME}) )?(?P<year>NUMBER)|(?P<day>DATE))(?: ,)?"
_NTH_PAYMENT = r"(?:the )?ORDINAL (?:payment|RENT|check|time|paid)"
DATES_A_PAYMENT = (
    rf"{_NTH_PAYMENT} {_A_TIME} was (?:the )?(?P<sum>MONEY|NUMBER)",
    rf"(?P<sum>MONEY) (?:was |= )?{_NTH_PAYMENT} (?:, made )?{_A_TIME}",
    rf"(?P<sum>MONEY|NUMBER) was the {_A_TIME} payment",
    rf"(?:(?<=after )|(?<=on )|(?<=; )){_NTH_PAYMENT} {_A_TIME}(?! was)(?P<sum>)",
)
"""Ways to say when the stated sum was paid, from which its rises count."""
_IS_THE_FIRST = either(rf"""
    {_SUM_WAS} (?:the |for )*(?:(?:base|starting|initial|original)(?: term)?|year (NUMBER)|(ORDINAL) (?:year|payment))(?: RENT| rate| figure| amount)?
    (?:was|is) due on the (ORDINAL) anniversary(?: , NUMBER ,)?|^(ORDINAL) (?:RENT|payment) , NUMBER ,
""")
_OF_LAST_YEARS = r"(PERCENT) of ~6 (?:prior|previous|preceding) (?:lease )?year"
_FROM_A_MONTH = rf"(?:{FROM}|ORDINAL(?: {RISE}(?: was)?)?(?: in)?) (?P<words>(?:the )?(?P<month>{MONTH_NAME}) (?P<year>NUMBER))"
_USUAL_FIRST_RISE = rf"after (?:the )?(ORDINAL)(?: year| anniversary| payment| RENT)?(?! \w)|{FROM} (?:the )?(ORDINAL) (?:payment|RENT)"
_FROM_THE_START = (
    r"from (?:the )?(?:commencement|signing|(?:effective|start|lease|instr\w*|agreement) date)"
)
_FOR_THE_NTH = r"(?<=\d )(?:(?:for|at|on) the )?(ORDINAL) (?:anniversary|payment|RENT)"
_ON_SIGNING_FOR = r"(?:on|upon) (?:signing|execution)(?: of the \w+)? , (?=for year)for"
_HOW_MADE_UP = r"NUMBER(?!.*_)|together|(?:NUMBER )?(?:quarter|half) section|\+"
_SIMPLE = r"simple|(?:not|non|without) compound\w*|of the (?:original|initial|ORDINAL year)(?! (?:\w+ )?(?:term|period)(?!\S))"
_MINIMUM = rf"{_LEAST} ~7 (MONEY)( (?:for |upon |on )?{PER_UNIT})?|(MONEY)( {PER_UNIT})? (?:{YEARLY} )?minimum"


def read_sums(shape: Shape, field: TermField) -> list[Provision]:
    """Everything that one sentence says of the sum, and an `Unread` if any of it is left over."""
    if shape.has(INDEX) and not shape.has(rf"(?:no|not|without) ~2 {INDEX}"):
        prices = _prices(shape, field)[:1] if field is TermField.RATE else []
        indexed = Unread(Topic.AMOUNT, "ties the rent to an index", varies=True)
        return [*(price for _, price in prices), indexed]
    if flat := shape.find("^(?:none|flat|fixed) (?:until|through|to) (NUMBER|DATE)$"):
        why = "does not say how the rent then rises"
        return [Unread(Topic.AMOUNT, why, first_day_of(shape, flat[1]), varies=True)]
    is_for_each = shape.has(_FOR_EACH_OF_SOMETHING)
    shape, paid_on = _without_dated_payment(_with_months_dated(shape))
    shape = _in_usual_words(shape if field is TermField.CLAUSE else with_years_marked(shape))
    found: list[Provision] = [RoundsUp()] if shape.take(_ROUNDS_UP) else []
    found += [*paid_on, *_when_priced(shape)]
    for first in shape.find_all(_FOR_THE_NTH):
        if shape.count(first[1]) == 1 and len(shape.find_all("MONEY")) == 1:
            shape.strike(first[0])  # a lone sum is the first payment's anyway
    found += _escalator(shape, field)
    found += [PricedPer(unit_of(unit[0])) for unit in shape.find_all(PER_UNIT)[:1]]
    found += frequencies_in(shape)
    shape = shape.reworded("(?:per )?half year(?:ly)?", "semiannual")
    found += _minimum(shape, field)
    found += _priced_periods(shape, field)
    if field is TermField.RATE and not any(isinstance(one, Price | Step) for one in found):
        found = [one.price if isinstance(one, Minimum) else one for one in found]
    found += take_quantities(shape)
    shape.take(
        "minimum(?= (?:annual )?RENT| payments)"
    )  # only the rent's name, since no sum went with it
    is_per_unknown = field is TermField.RATE and (is_for_each or shape.has(_PER_SOMETHING_ELSE))
    if is_per_unknown or shape.has(_QUALIFIES) or all(isinstance(one, PricedPer) for one in found):
        why = "says something of the sum that was not understood"
        varies = field is TermField.ESCALATOR or shape.has(_VARIES)
        found.append(Unread(Topic.AMOUNT, why, varies=varies))
    return found


def _without_dated_payment(shape: Shape) -> tuple[Shape, list[Provision]]:
    for said in filter(None, map(shape.find, DATES_A_PAYMENT)):
        if days := span_of(shape, said):
            price = [Price(shape.number(said["sum"]))] if said["sum"] else []
            shape = shape.copy()
            shape.strike(said[0], "RENT" if price else "that")
            return shape.reworded("; that", ","), [*price, PricedOn(days.last)]
    return shape, []


def _when_priced(shape: Shape) -> Iterator[PricedOn]:
    """As in "$900 was the 2020 rent", or "rent shown is as of 1 January 2026"."""
    for said in shape.find_all(_AS_AT):
        name = said["year"] or said["day"]
        if said["day"] or 1900 <= shape.count(name) <= 2999:
            yield PricedOn(shape.date(name) if said["day"] else date(shape.count(name), 12, 31))
            shape.strike(said[0], "RENT")


def _in_usual_words(shape: Shape) -> Shape:
    shape = with_ranges(shape.without(_PLAIN))
    shape = _as_a_rise(shape).reworded("(MONEY) pm", r"\1 per month")
    shape = shape.reworded("(PERCENT|MONEY) more(?= each| every)", r"increased by \1")
    shape = shape.reworded("twice (?:a year|per year|yearly)", "semiannual")
    shape = shape.reworded("after every", "every").reworded("step(?:s|ped)?(?= to MONEY)", "rises")
    shape = shape.reworded(f"^plus (PERCENT)(?= {YEARLY} compound)", r"increased by \1")
    shape = shape.reworded("(?:then )?adds? (MONEY)(?= (?:each|every) year)", r"increased by \1")
    shape = shape.reworded(_GREATER_OF_THE_RATE, r"minimum \1")
    shape = shape.reworded(_CHANGES_ON, r"\1 from")
    shape = shape.reworded(_SO_MANY_AT, r"\1 \2 \3 per \2")
    for first in shape.find_all(_IS_THE_FIRST):  # the stated sum is the first payment's anyway
        if all(shape.count(name) == 1 for name in first.groups() if name):
            shape.strike(first[0], "RENT")
    shape = shape.reworded("anniversaries", "anniversary")
    for counted in shape.find_all(f"ORDINAL ({YEAR}|anniversary)")[:1]:  # "2nd year $5, 3rd $6"
        shape = shape.reworded(
            f"(ORDINAL)(?= MONEY| [:=,-] MONEY| {ONWARD}(?!\\S))", rf"\1 {counted[1]}"
        )
    shape = shape.reworded(f"then (MONEY(?: {PER_UNIT}| {YEARLY}){{0,2}} {FROM})", r"\1")
    shape = shape.reworded(r"(years?|anniversary) after (?:it|that|those)", r"\1 thereafter")
    shape = shape.reworded(_ON_SIGNING_FOR, "for")
    for first in shape.find_all(_FIRST_RISE):
        is_a_time = first["when"].startswith("DATE") or shape.count(first["when"]) >= 1900
        if shape.count(first["nth"]) == 1 and is_a_time:
            shape.strike(first[0], f"starting {first['when']}")
    for months in shape.find_all("(?:every|for|per) (NUMBER) months"):
        if shape.number(months[1]) == 12:
            shape.strike(months[0], "yearly")
    return shape


def _as_a_rise(shape: Shape) -> Shape:
    """To pay 103% of last year's rent is to pay 3% more."""
    for share in shape.find_all(_OF_LAST_YEARS):
        if 100 < shape.number(share[1]) < 200 and not shape.has(RISE):
            shape.figures = shape.figures | {share[1]: shape.number(share[1]) - 100}
            shape.strike(share[0], f"increased by {share[1]}")
    return shape


def _with_months_dated(shape: Shape) -> Shape:
    """A sum from March 2026 is from the first of that month."""
    shape = shape.copy()
    for said in shape.find_all(_FROM_A_MONTH):
        if 1900 <= (year := shape.count(said["year"])) <= 2999:
            name, month = said["year"].replace("NUMBER", "DATE"), MONTHS.index(said["month"][:3])
            shape.figures = shape.figures | {name: date(year, month + 1, 1)}
            shape.strike(said["words"], name)
    return shape


def read_quantity(shape: Shape) -> list[Provision]:
    """A quantity cell. Its first figure is the quantity even with no unit that is known."""
    if shape.is_only("not applicable|none|nil|na|flat ~3 .*|"):
        return []
    shape = shape.without(rf"{_PLAIN}|approx\w*|about")
    found: list[Provision] = [RoundsUp()] if shape.take(_ROUNDS_UP) else []
    quantities = take_quantities(shape)
    if not quantities and (first := shape.find("NUMBER")):
        quantities = [Quantity(shape.number(first[0]))]
        shape.strike(first[0])
    # After the quantity, plain numbers only say how it is made up.
    is_net = bool(quantities) and quantities[0].unit.startswith("net") and shape.has("^_")
    if is_net:  # net acres already allow for the owner's share
        shape = shape.without("FRACTION|PERCENT|share|half")
    if not quantities or shape.without(_HOW_MADE_UP).has(_QUALIFIES):
        found.append(Unread(Topic.AMOUNT, "does not plainly give one quantity"))
    return [*quantities, *found]


def take_quantities(shape: Shape) -> list[Quantity]:
    found = shape.take(rf"(NUMBER) ({UNIT}|net|gross)")
    return [Quantity(shape.number(one[1]), unit_of(one[2])) for one in found]


def unit_of(words: str) -> str:
    """The measure in the singular, after "net" or "gross" where the words say which."""
    basis = re.search(r"\b(?:net|gross)\b", words)
    measure = re.search(rf"\b{MEASURE}$", words)
    name = measure[0].removesuffix("s") if measure else "acre"
    name = {"m": "meter", "km": "kilometer", "mw": "megawatt"}.get(name, name)
    return f"{basis[0]} {name}" if basis else name


def frequencies_in(shape: Shape) -> Iterator[Frequency]:
    for frequency, words in (
        (Frequency.MONTHLY, "(?:per|an?|each|every) (?:calendar )?month|monthly"),
        (Frequency.QUARTERLY, "(?:per|(?<!and )an?|each|every) (?:calendar )?quarter|quarterly"),
        (Frequency.HALF_YEARLY, r"half year(?:ly)?|semi ?annual\w*"),
    ):
        if shape.has(words):
            yield frequency
    if shape.has("NUMBER (?:time|off)|lump sum|single payment") and not shape.has(f"{YEARLY}|year"):
        yield Frequency.ONCE


def _escalator(shape: Shape, field: TermField) -> Iterator[Escalator]:
    rises = shape.find_all(_RISES_BY)
    is_bare_sum = shape.is_only(rf"MONEY(?: {PER_UNIT})?(?: {YEARLY}| every NUMBER years)?")
    if field is TermField.ESCALATOR and not rises and is_bare_sum:
        rises = shape.find_all("(MONEY)")
    if len(rises) != 1 or not (field is TermField.ESCALATOR or shape.has(RISE)):
        return
    name = rises[0][rises[0].lastindex or 0]
    recurs = shape.find_all(_RECURS)
    if field is not TermField.ESCALATOR and not recurs and not shape.has(r"escalat(?!ed RENT)\w+"):
        return
    spans = [span for one in recurs if (span := one["years"] or one["years_apart"])]
    every = shape.count(spans[0]) if spans else 1
    if not 1 <= every <= LAST_LEASE_YEAR:
        return
    is_simple = shape.has(_SIMPLE)
    first_rise = _first_rise(shape, name, every, field)
    for span in spans[:1]:
        shape.strike(span)
    shape.strike(name)
    for usual in shape.find_all(_USUAL_FIRST_RISE) if first_rise is None else ():
        if shape.count(usual[1] or usual[2]) == (1 if usual[1] else 1 + every):
            shape.strike(usual[0])
    shape.take(rf"{_RESTATES_RISE}|{RISE}")
    days = [shape.day(one[1]) for one in shape.take(r"(?:every|each|on) (?:\w+ )?(DAY)")]
    day = days[0] if days and first_rise is None else None
    if days and isinstance(first_rise, date):  # "each 1 February, starting 2025"
        first_rise += relativedelta(month=days[0].month, day=days[0].day)
    is_percent = name.startswith("PERCENT")
    yield Escalator(shape.number(name), is_percent, every, not is_simple, first_rise, day)


def _first_rise(shape: Shape, rise: str, every: int, field: TermField) -> date | int | None:
    """When the rent first rises. A date or year that belongs to a price is passed over."""
    own = next(part for part in shape.split(";") if rise in part.text.split())
    prices = [price for price in own.find_all("MONEY") if price[0] != rise]
    if prices and prices[0].start() < own.text.index(rise):
        cut = own.find(rf"{RISE}|PERCENT")
        own = Shape(own.text[cut.start() if cut else 0 :], own.figures)
    if dated := own.find(rf"(?:{FROM}|on) (DATE)"):
        shape.strike(dated[0])
        return shape.date(dated[1])
    for found in own.find_all(PERIOD):
        period = period_of(found, shape)
        if period is None or period.start in (None, 1) or period.years:
            continue
        if period.end in (None, period.start):
            shape.strike(found[0])
            return period.start
    on_anniversaries = own.has("(?:each|every) ~8 anniversary|(?:each|every) ORDINAL anniversary")
    if every > 1 and shape.take(_FROM_THE_START):
        return 1 + every
    if field is TermField.ESCALATOR and every == 1 and not own.has("anniversary of"):
        return None  # in a column, "each anniversary" only says how often
    later = own.has("thereafter|after|subsequent|later|succeeding")
    return 1 + every if on_anniversaries and not later else None


def _minimum(shape: Shape, field: TermField) -> Iterator[Provision]:
    if shape.take(_GREATER):
        shape.take(rf"{_LEAST}|or")
        prices = [price for _, price in _prices(shape, field)]
        prices.sort(key=lambda price: not price.per_unit)
        if len(prices) != 2:
            why = "makes the rent the greater of sums that cannot be computed"
            yield Unread(Topic.AMOUNT, why, varies=True)
        yield from prices[:1]
        yield from map(Minimum, prices[1:2])
    elif field is TermField.MINIMUM:
        shape.take(_LEAST)
        yield from (Minimum(price) for _, price in _prices(shape, field))
    else:
        is_yearly = shape.has(YEARLY)
        for found in shape.take(_MINIMUM):
            amount = shape.number(found[1] or found[3])
            yield Minimum(Price(amount, bool(found[2] or found[4]), is_yearly))


def _prices(shape: Shape, field: TermField) -> list[tuple[int, Price]]:
    """Each price and where it stood. Its place is filled, so that other positions hold."""
    is_of_money = field in (TermField.RATE, TermField.MINIMUM) or (
        field is TermField.ESCALATOR and not shape.has("_")
    )
    if is_of_money and not shape.has("MONEY"):
        _name_bare_sums(shape)
    is_yearly, prices = shape.has(YEARLY), []
    for found in shape.find_all(_PRICE):
        tail = Shape(found["tail"].strip(), {})
        per_unit = bool(found["unit_first"]) or tail.has(PER_UNIT)
        per_annum = is_yearly and not tail.has("month|quarter|half")
        prices.append((found.start("sum"), Price(shape.number(found["sum"]), per_unit, per_annum)))
    if len(prices) == 1 and shape.has(rf"(?:per(?: \w+){{0,2}}|each|every) {UNIT}"):
        prices = [(prices[0][0], replace(prices[0][1], per_unit=True))]
    shape.text = re.sub(r"MONEY\d+", lambda found: "_" * len(found[0]), shape.text)
    return prices


def _name_bare_sums(shape: Shape) -> None:
    """In a cell meant for money, a number that counts nothing else is money."""
    rest = shape.without(rf"{PERIOD}|NUMBER (?:{UNIT}|{YEAR}|time|off)")
    names = {found[0] for found in rest.find_all("NUMBER")}
    renamed = {name: name.replace("NUMBER", "MONEY") for name in names}
    shape.figures = shape.figures | {new: shape.figures[old] for old, new in renamed.items()}
    shape.text = " ".join(renamed.get(word, word) for word in shape.text.split())


def _priced_periods(shape: Shape, field: TermField) -> list[Provision]:
    prices = _prices(shape, field)
    if not prices:
        return []
    stated = [(found, period_of(found, shape)) for found in shape.find_all(PERIOD)]
    periods = joined_periods([(found.start(), period) for found, period in stated if period])
    if len(prices) == 1 and [one[0] for one, _ in stated] == ["then"]:  # "$900, then up 2% a year"
        shape.take("then")
        periods = []
    bare = len(prices) - len(periods)
    steps = steps_of(prices[bare:], periods) if periods and bare in (0, 1) else None
    if bare and steps and _is_priced_by_the_first(shape, prices[0][0], periods[0][0], prices[1][0]):
        steps = None  # it is the last sum that has no period
    if steps is None or not all(period for _, period in stated):
        return [price for _, price in prices]
    shape.take(rf"{PERIOD}|{RISE}(?: to)?|went up to|then")
    return [*(price for _, price in prices[:bare]), *steps]


def _is_priced_by_the_first(shape: Shape, first_at: int, period_at: int, second_at: int) -> bool:
    """Whether a period between two sums stands in the first one's phrase."""
    before, after = shape.text[first_at:period_at], shape.text[period_at:second_at]
    return not Shape(before, {}).has(f"[,;]|and|but|then|{RISE}") and ("," in after or ";" in after)
