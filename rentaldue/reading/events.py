# ruff: noqa: E501
"""What a recorded event does, from its free-typed kind and its description."""

from enum import Enum, auto

from rentaldue.reading.amendments import read_new_price, read_new_quantity
from rentaldue.reading.causes import (
    ANY_HINDRANCE,
    ANY_WORK,
    ELSEWHERE,
    ENDING,
    HINDRANCES,
    OBSTRUCTED,
    POOLED,
    WORK,
    causes_in,
    triggers_in,
)
from rentaldue.reading.clauses import DEFERS, KEEPS_RENT, STOPS_RENT
from rentaldue.reading.shapes import Shape, either, shape_of
from rentaldue.reading.sums import UNIT
from rentaldue.standard.dates import MONTH_NAME
from rentaldue.standard.obligation import EventKind
from rentaldue.standard.provisions import (
    DefaultNotice,
    Ending,
    Extension,
    Interruption,
    PartRelease,
    Provision,
    QuantityChange,
    Topic,
    Unread,
)


class Sort(Enum):
    """What an office's own word for an event may mean."""

    DEFAULT_NOTICE = auto()
    TRANSFER = auto()
    PART_RELEASE = auto()
    NEW_QUANTITY = auto()
    NEW_PRICE = auto()
    EXTENSION = auto()
    SUSPENSION = auto()
    RELEASE = auto()
    OPERATIONS = auto()
    AMENDMENT = auto()
    REMARK = auto()


RELEASES_OTHER_LAND = Unread(Topic.LIFE, "may not release this land")
UNKNOWN_KIND = Unread(Topic.LIFE, "is a kind of event that was not understood")
MAY_BE_OVER = Unread(Topic.LIFE, "may have ended, and has no last day", kind=EventKind.SUSPENSION)
"""It does not apply to a suspension whose last day is on record."""

_NAMES = {
    Sort.DEFAULT_NOTICE: r"default|breach|non ?payment|demand|notice to cure|cure notice|arrears",
    Sort.TRANSFER: either(r"""
        death|died|deceased|(?:owner\w*|landlord|lessor) chang\w+|title change|chang\w+ (?:of|in) (?:owner\w*|title|name|lessor|landlord|payee)|name change|payee change|assign\w+
        sale|sold|transfer\w*|convey\w+|probate|heirship|succession|merger|new (?:owner|lessor|landlord)|ownership
    """),
    Sort.PART_RELEASE: rf"(?:partial|part|acreage) {ENDING}|{ENDING} (?:of|in) part|pugh",
    Sort.NEW_QUANTITY: r"quantity|acreage|acres|area|(?:re ?)?survey|re ?measur\w+",
    Sort.NEW_PRICE: r"(?:rate|RENT|price|fee) (?:amend\w*|chang\w+|increas\w+|reduc\w+|review|adjust\w*|revis\w+|variation|reset)|escalat\w+|^rate$",
    Sort.EXTENSION: r"exten[ds]\w*|renew\w*",
    Sort.SUSPENSION: r"suspen\w+|abate\w*|force majeure|moratorium|injunction|stop (?:work|order)|standstill",
    Sort.RELEASE: rf"{ENDING}|expir\w+|lapsed?|dropped|forfeit\w*",
    Sort.OPERATIONS: rf"{either(ANY_WORK)}|{WORK['drilling']}|{WORK['production']}|mining|construction|well",
    Sort.AMENDMENT: r"amend\w*|supplement\w*|variation|addendum|modification|side letter|rider|correction",
    Sort.REMARK: either(r"""
        calls?|phone\w*|e ?mail|letter|correspondence|notes?|memo\w*|comments?|remarks?|visit|meetings?|inspection|contact|complaint
        inquiry|enquiry|query|reminder|address|OTHER|estoppel|record\w+|title|audit|CITE|signed|signing|execution|ratification|maintenance|repairs?
        fyi|info\w*|telephone|conversation|discussion|snda|subordination|invoice|bank (?:change|details)|ach|direct deposit
    """),
}
_UNDONE = either(r"""
    draft\w*|unsigned|unexecuted|(?:not|never|yet to be|to be|awaiting|awaits|pending)(?: yet)?(?: been)? (?:sign|execut|counter ?sign|approv|agree|grant|deliver|accept|start|beg[aiu]n|commenc|spud|effective|took|take|issu|declar|happen|final|suspend)\w*
    rescind\w*|(?<!not yet )revok\w+|void\w*|in error|by mistake|fell through|set aside|invalid\w*|(?<!ground )(?<!land )(?<!site )reinstat\w+|rumou?r\w*|threat\w+|unconfirmed|said ~2 to|reportedly|allegedly|escrow|postponed|purport\w*|\?
    no (?:\w+ )?(?:deed|release|amendment|suspension|force majeure|order|claim|notice|event|drilling|well|work|operations|rig|construction|mining|production|ground|entry)(?! applications?| permit| date| allowed| until)
""")
_NOT_YET = either(r"""
    propos\w+|plans? (?:to|for)|(?<!than )planned|planning to|intends?|intent\w*(?! that)|expect\w+|scheduled|anticipat\w+|considering|may (?:be|not|have|yet|start|begin|release|terminate|surrender|cancel|extend|renew)|might|would|could|will|wants? to
    request\w*|appli(?:ed|cation) for|petition|bids|disput\w+|contest\w+|possibl\w+|negotiating|discuss\w+|if|withdrawn|denied|refused|rejected|declined|recommend\w*
""")
_DONE = either(r"""
    spud|spudded|began|begun|commenced|started|under ?way|producing|declared|granted|approved|issued|served|invoked|closed|suspended|halt(?:ed|s)|ordered|imposed
    released|surrendered|terminated|relinquished|quitclaimed|gives up|gave up|recorded|signed|executed|agreed|settled|now|raised|increased|reduced|fixed|set|leaving|given up|drilled
""")
_LAND = "(?:lease|leasehold|premises|property|site|claims|easement|lands?|demise|(?:\\w+ )?area|allotment|option)"
_OUR_LAND = either(rf"""
    (?:the|this|our|said|these) (?:whole |entire )?{_LAND}|(?:the |this |our )?(?:leased|demised|licensed|subject|optioned) \w+
    (?:this|our) (?:tract|parcel|acreage|ground|side)|ours|us|lease|leasehold|premises
""")
_HERE = rf"(?:on|upon|onto|under|within|inside|into|through|across|beneath|covers?|covering|includes?|including|takes? in|from|over|at|affect\w*|closed) {_OUR_LAND}|on site|{_OUR_LAND} included"
_NOT_HERE = either(rf"""
    (?:not|never|no(?! access| entry to)|none|nothing|neither|outside|outwith|excludes?|excluding|omits)(?: [^\s;,]+){{0,5}}? {_OUR_LAND}|{_OUR_LAND} (?:\w+ )?(?:not(?! ceased| stopped| yet)|unaffected|untouched|excluded|stands|intact)
    (?<!us )(?<!lessee )(?<!tenant )(?<!grantee )off ~1 {_OUR_LAND}|{_OUR_LAND} (?:is |are )?neither|(?:north|south|east|west|miles?|side) (?:of|from) {_OUR_LAND}|(?:across|over) the ~2 from {_OUR_LAND}|left out|not (?:covered|committed|included|among)
""")
_DENIES = r"not|no|never|nothing|except|(?<!the )only(?! road| access)|misses|rival\w*|another company|confined|talk|thought|debated|sought|cancell?ed|undrilled|short of|(?:this|ours) is"
_HARMLESS_DENIAL = either(r"""
    no ~3 (?:date|fault|use|word|sunset|access|entry|end|work|drilling|hearing|pipeline|market|pay|shows?|longer|operations|construction|mining|applications?|permits?|RENT)|(?:can|could|may|will) not|nobody
    not (?:yet |been )?(?:known|said|restored|repaired|lifted|revoked|ceased|stopped|recorded|allowed|permitted|possible|occupied|usable|used|commercial|set)|RENT ~3 not|not (?:caused by|the fault of) (?:the )?(?:tenant|lessee|us)|not on the ~2 (?:tract|lease)
""")
_GROUNDWORK = either(r"""
    stak\w+|survey\w*|seismic|permit\w*|geotech\w*|soil|sampl\w+|test\w*|core|coring|stud(?:y|ies)|met (?:tower|mast)|water well|monitor\w*|stratigraphic|stored
    prepar\w+|mobili[sz]\w+|location|pad|fenc(?:ed|ing)|road|maintenance|repair\w*|reclam\w+|clearing|mow\w+|inspect\w+|explor\w+|graz\w+|hunt\w+
""")
_UNDER_WAY = r"spud\w*|drill(?:ing|ed) (?:ahead|continu\w+|on|to|under|began|commenced|the lateral)|(?:and|now) drilling|produc\w+|flowing|mining(?! permit)|under ?way|foundations?|poured|erect\w+|construction|commercial operations?|grading|piling"
_WORK_STOPPED = either(r"""
    dry(?! fork| creek)|plugged|shut in|ceased|abandoned|stopped|suspended|idled?|halted|discontinued|junked|rig (?:released|moved off)|no longer|mothballed|barren|plugging|plugs|shut it in|quit|closed|dismantled
    non ?(?:commercial|productive)|duster|depleted|watered out|shut down|(?:pulled|moved) (?:out|off)|ended|uneconomic|d and a|ta|si|abd
""")
_PART = either(rf"""
    partial\w*|in part|(?:part|portion|some|most|FRACTION) of|about PERCENT|so much of|half|only|insofar|as to (?!all|every|the (?:whole|entire))\w+|retain\w*|remainder|remain\w*|the rest|residue|balance|exc|except\w*|save|all but|holds on|limited to|stay
    (?:north|south|east|west)\w* (?:NUMBER|part|portion)|NUMBER (?:{UNIT} )?(?:out )?of (?:the )?NUMBER|(?<!all )(?<!and )(?<!every )(?:depths?|horizons)|below|above|deep rights|kept|keep\w*|less|still|holding|continu\w+|stays
""")
_WHOLE = r"PERCENT|all|whole|entire\w*|in full|full|fully|total\w*|complete\w*|every\w*"
_AGREEMENT = "lease|leases|agreement|option|easement|license|premises|property|site|lands?|claims|tenancy|wayleave|consent|right of way|row|it|term|grant|permit|space|interest|rights|accepted|notice|lessee|tenant|grantee|recorded|record|filed"
_NAMES_NO_PART = rf"^\S+$|(?:^|(?<=; )|mutual ){ENDING}(?= (?:[,;]|DATE|effective|per|after|because|by|signed|executed|delivered|mailed|sent)(?!\S))"
_OTHER_RIGHT = r"mortgage|liens?|deed of trust|OTHER|claims? for|guarant\w+|press|spill|liability|rig|crew|retainage|funds|employee|hold|top lease|study|software|water|orri|sub ?(?:lease|license|tenan\w+)|(?:prior|old|earlier|previous|former|expired) (?:\w+ )?lease|(?:management|services?|maintenance|operating|farmout|supply|purchase|road use) (?:agreement|contract)"
_TAKEN_DOWN = r"removed|dismantled|decommissioned|demolished|(?:taken|took|torn) down|undergrounded|vacated|keys (?:returned|handed back)|moved out|determined"
_NOT_THE_RENT = either(r"""
    address\w*|notices?|contact|OTHER|indemni\w+|access|roads?|gates?|fenc\w+|equipment|antennas?|generator|fiber|utility|legal description|typo\w*|spelling|clerical
    exhibit|site plan|setbacks?|assignment|sublet\w*|lender|pooling|depth|hunting|weeds?|reclamation|decommissioning|confidential\w*|memorandum|refusal|easement|signage|use
    ratif\w+|names?|entry|hours|clause added|consent|height|landscaping
""")
_OF_THE_AGREEMENT = r"(?:lease|agreement|option|term)(?! ;)|agreed|novat\w+|payments?|pay|owed?|due|rate|fees?|amend\w+|bought|buyout|purchased?|sold|taking|taken|condemn\w+|eminent|foreclos\w+|bankrupt\w*|expir\w+|ended|waive\w*|decommission\w*|pool\w+|uniti[sz]\w+"
_LAST_DAY = r"(?:(?<!due )(?<!prior )to|through|until|ending|ends|(?<=\d )-|between DATE and)(?: on)? (DATE)"
_FOR_A_TIME = either(rf"""
    for (?:up to |about |the (?:next|ORDINAL) )?(?:NUMBER|an?|the|this) (?:\w+ )?(?:days?|weeks?|weekend|months?|years?|quarters?|season|winter|summer|payment|RENT)
    NUMBER (?:day|week|month|year) (?:\w+ )?(?:suspension|abatement|holiday|moratorium|closure|pause)|(?:RENT|payments?) ~3 for NUMBER
    (?:through|until|to) (?:the )?(?:end of )?(?:UNCLEAR|DAY|{MONTH_NAME}(?! [a-z])|(?<!to )NUMBER(?! {UNIT})|year end|spring|harvest)
""")
_BY_OTHERS = either(r"""
    (?<!by )(?<!to )(?<!with )(?:lessor|landlord|landowner|county|trespasser|farmer) (?:began|started|built|drilled|is (?:building|drilling)|digging|dug)
    ORDINAL part(?:y|ies)|(?:another|other|prior|previous|former|rights|co) (?:lessee|operator|company)|by the (?:lessor|landlord|landowner|owner|holder)|says|(?:disposal|stock|irrigation|domestic) well|rig left
    (?:lessor|landlord|owner) had|(?:pipeline|power|telephone) company|(?:highway|road) construction|(?:owner|lessor|landlord) (?:new )?(?:barn|house|shed|pond)
""")
_PAPERWORK = r"contract|budget|afe|plans?|meeting|loan|booked|date set|delayed|pushed|slipped|notice to proceed|tender|proposal|application|conductor"
_BEGUN = r"began|begun|commenc\w+|start\w*|spudded|under ?way|drilled|producing|poured|erected|ahead|broke|achieved|reached|ORDINAL (?:sales|production|oil|gas|ore)"
_NO_BAR_TO_WORK = either(r"""
    suspense|as normal|normally|nothing to do|own (?:choice|decision|election)|failure to|warning|damaged (?:a|the|some) (?:fence|gate|road|crop)\w*|hearing on|seeking|objects|claimed by (?:the )?(?:lessor|landlord)|part of the (?:site|land|premises|lease|property)
    burn ban|(?:lessor|landlord|owner) disagrees|(?:hunting|fishing|burning|payments?|account|vendor|contractor \w+) (?:is |are |was |were )?suspended
""")
_LIFTED = r"(?<!until )(?<!not )(?<!yet )(?<!been )(?<!is )(?:lifted|expired|dissolved|overturned|quashed|vacated|ended|resumed|reopened)"
_NOT_GIVEN_UP = either(rf"""
    (?:to|to be|approved|demands?|asked for|asks for|sent for) (?:a |the )?(?:releas\w+|surrender\w*|terminat\w+|signature)|for (?:review|comment|approval)|conditional\w*|subject to|re leased|unrecorded|collateral
    (?:bank|lender|co lessee) {ENDING}|{ENDING} (?:lessee|us|tenant) from|heir interest|(?:surface|shallow|deep|water|wind|coal) rights|(?:access|road) easement
""")
_BACKGROUND = r"(?<=\S )(?:after|because|following|due to|owing to|(?:obtained|sought|brought) by)(?: (?!and |but )[a-z]+){1,8}(?= [,;]|$)|(?:obtained|brought) by \w+|neighbou?rs? (?:\w+ )?(?:told|notified|complain\w*|object\w*|informed|unhappy|sued|called)|no (?:problems?|issues?|incidents?|injuries|objections?)"
"""Why it happened, which says neither whether it did nor where."""
_LEAVES_RENT = r"no (?:\w+ )?change (?:to|in) (?:the )?RENT|no RENT change|RENT (?:is )?(?:unchanged|not changed|(?:stays |remains )?the same)"
_WITH_US = r"same|our|ours|we|us|this lease|within the|pooled|takes in|that unit"
_KIND_NOT_DONE = rf"{_UNDONE}|{_NOT_YET}|offer\w*|pending|rights?|^non|(?<=\w )option$"
_CAME_TO_NOTHING = r"(?:notice|release|surrender|termination|suspension|order|claim|it) (?:\w+ ){0,3}(?:withdrawn|denied|refused|rejected|disputed|contested)"
_NOT_OUR_SIDE = rf"{_NOT_HERE}|(?:across|over) the (?:lease|property) line|line from us"
_NOT_A_PLACE = rf"{_BACKGROUND}|not ~3 {ELSEWHERE}|(?:us|lessee|tenant|grantee) off the \w+|NUMBER foot (?:\w+ )?(?:of|from)(?: the \w+)?"
_NO_CHANGE = rf"(?:no|nil) (?:change|increase|uplift)|{_LEAVES_RENT}"
_NEW_END = r"(?:to|through|until|expir\w+|ends?|ending|now)(?: on| date| is| :)* (DATE)"
_EXTENDS_SOMETHING_ELSE = "^(?:OTHER|certificate|permit|time)|(?:OTHER|certificate|permit) (?:renewed|extended)|of time|to pay"
_RELEASES_OTHER_RIGHT = rf"{ENDING} (?:of |the |a |our |its )*(?:\w+ )?(?:{_OTHER_RIGHT})|(?:{_OTHER_RIGHT}) (?:\w+ )?{ENDING}"
_THING_RELEASED = rf"(?:{ENDING} of|released|surrendered) the((?: (?!recorded|filed|accepted|by |to |on )[a-z]+){{1,4}})"
_DENIES_A_PART = (
    rf"(?:no|nothing|none|not|without) ~2 (?:{_PART})|(?:retain\w*|kept) nothing|more or less"
)
_SAYS_WHAT_IS_LEFT = (
    rf"retain\w*|remain\w*|leav\w+|left|kept|keep\w*|to NUMBER|(?:paying|now) on|{ENDING}|drop\w*"
)
_SAYS_HOW_MUCH = either(rf"""
    NUMBER {UNIT} (?:remain\w*|retained|left)|leaving NUMBER
    ^(?:lease )?{ENDING} in full (?:[,;-]|as|because) (?:it|(?:the )?(?:tract|land|parcel|site)) (?:is|lies) outside
""")
_IS_WHAT_IS_LET = either(rf"""
    acreage|area|quantity|premises|total\w*|(?:add\w*|{_SAYS_WHAT_IS_LEFT}|now|covers?|on|to) (?:\w+ )?NUMBER {UNIT}
    NUMBER {UNIT} (?:\w+ )?(?:at|x|added|{_SAYS_WHAT_IS_LEFT})|MONEY ~3 for (?:the |all )?NUMBER {UNIT}
""")
_ENDS_ON = (
    "(?:effective|as of|with effect from|ends|ending|expires|terminates)(?: on| from)? (DATE)"
)


def sort_of(kind: Shape) -> Sort | None:
    return next((sort for sort, words in _NAMES.items() if kind.has(words)), None)


def is_on_our_land(description: str) -> bool:
    return shape_of(description).without(_NOT_HERE).has(_HERE)


def is_pooled_with_us(description: str) -> bool:
    shape = shape_of(description)
    return _is_pooled(shape) and shape.has(_WITH_US)


def _is_pooled(shape: Shape) -> bool:
    denial = rf"(?:not|never|no|none|neither|outside|out of|omits|different) ~8 {POOLED}|{POOLED} ~2 (?:omits|excludes)"
    return shape.has(POOLED) and not shape.has(denial)


def read_other_event(kind: str, description: str) -> list[Provision]:
    """An event of a kind that the standard lacks matters only if it may be one of the standard's."""
    shape = shape_of(f"{kind} ; {description}")
    has_sum = shape.has("MONEY") and not shape.has("OTHER")
    if not description or has_sum or shape.has(rf"RENT|NUMBER (?!foot){UNIT}|{_OF_THE_AGREEMENT}"):
        return [UNKNOWN_KIND]
    named = triggers_in(shape)
    found = _operations(shape, shape) if EventKind.OPERATIONS in named else []
    found = [one for one in found if isinstance(one, Interruption)]
    if EventKind.SUSPENSION in named:
        found.append(Interruption(EventKind.SUSPENSION))
    return [UNKNOWN_KIND] if EventKind.RELEASE in named else found


def amends_something_else(shape: Shape) -> bool:
    """An amendment with no figure is harmless only if it says what it is about."""
    return shape.has(_LEAVES_RENT) or (
        shape.has(_NOT_THE_RENT) and not shape.has(r"RENT|fees?|rates?|financial|acreage")
    )


def read_happening(sort: Sort, kind: Shape, shape: Shape) -> list[Provision]:
    """What an event's description says that it does. Transfers and remarks are read elsewhere."""
    if sort is Sort.DEFAULT_NOTICE:
        return [DefaultNotice()]
    if sort is Sort.SUSPENSION:
        return _suspension(shape)
    if sort is Sort.OPERATIONS:
        return _operations(kind, shape)
    if not _has_happened(shape) or kind.has(_KIND_NOT_DONE):
        is_amendment = sort in (Sort.NEW_PRICE, Sort.NEW_QUANTITY, Sort.AMENDMENT)
        return [Unread(Topic.AMOUNT if is_amendment else Topic.LIFE, "may not have taken effect")]
    if sort is Sort.EXTENSION:
        has_price = shape.without("OTHER (?:of )?MONEY|MONEY OTHER").has("MONEY|PERCENT")
        return _extension(shape) + (read_new_price(shape) if has_price else [])
    if sort in (Sort.RELEASE, Sort.PART_RELEASE):
        return _release(kind, shape, sort is Sort.PART_RELEASE)
    if shape.is_only("PERCENT"):  # only the kind says which way
        shape = Shape(f"{kind.text} {shape.text}", shape.figures)
    return _amendment(sort, shape)


def _has_happened(shape: Shape) -> bool:
    """Talk of plans or requests leaves it open, unless another phrase says that it was done."""
    shape = shape.without(_BACKGROUND)
    if shape.has(_UNDONE):
        return False
    if not shape.has(_NOT_YET):
        return True
    if shape.has(_CAME_TO_NOTHING):
        return False
    return any(part.has(_DONE) and not part.has(_NOT_YET) for part in shape.split("[,;-]|and|but"))


def _is_elsewhere(shape: Shape) -> bool | None:
    """Whether the event was on other land. None where the words point both ways."""
    is_here = shape.without(_NOT_OUR_SIDE).has(_HERE)
    rest = shape.without(_NOT_A_PLACE)
    if rest.has(_NOT_HERE) or rest.has(ELSEWHERE):
        return None if is_here else True
    return False


def _amendment(sort: Sort, shape: Shape) -> list[Provision]:
    subject = shape.split(r"[,;]|to match|because|after|as")[:1]
    is_match = shape.has(r"match\w*|in line with")
    if sort is not Sort.NEW_QUANTITY and subject and _is_elsewhere(subject[0]) and not is_match:
        return [Unread(Topic.AMOUNT, "may amend another agreement")]
    if sort is Sort.NEW_PRICE and shape.is_only(_NO_CHANGE):
        return []
    if sort is Sort.NEW_PRICE:
        return read_new_price(shape)
    if sort is Sort.NEW_QUANTITY:
        return read_new_quantity(shape)
    found = read_new_price(shape) if shape.has("MONEY|PERCENT") else []
    land = shape.without(rf"NUMBER {UNIT} (?:pooling|unit|spacing)")
    if found and land.has(f"NUMBER {UNIT}") and not land.has(_IS_WHAT_IS_LET):
        found.append(Unread(Topic.AMOUNT, "names a quantity, which may or may not be the new one"))
    elif land.has(f"NUMBER {UNIT}"):
        found += read_new_quantity(land)
    found += _extension(shape) if shape.has(_NAMES[Sort.EXTENSION]) else []
    return found


def _extension(shape: Shape) -> list[Provision]:
    ends = shape.find_all(_NEW_END)
    lengths = shape.find_all(r"(NUMBER) (?:- )?(?:more |further |additional )?(years?|months?)")
    if shape.has(_EXTENDS_SOMETHING_ELSE):
        return [Unread(Topic.LIFE, "may extend something other than the term")]
    if len({shape.date(found[1]) for found in ends}) == 1:
        return [Extension(shape.date(ends[0][1]))]
    if len(lengths) == 1 and not ends and not shape.has("UNCLEAR|to NUMBER"):
        months = shape.number(lengths[0][1]) * (12 if "year" in lengths[0][2] else 1)
        if 0 < months < 12_000:
            return [Extension(int(months))]
    return [Unread(Topic.LIFE, "does not plainly say when the term now ends")]


def _release(kind: Shape, shape: Shape, is_part: bool) -> list[Provision]:
    if shape.has(_RELEASES_OTHER_RIGHT):
        return [Unread(Topic.LIFE, "may release something other than the agreement")]
    if shape.has(_NOT_GIVEN_UP):
        return [Unread(Topic.LIFE, "does not plainly say that the agreement was given up")]
    named_land = shape.without(r"(?:north|south|east|west) of|to the \w+ NUMBER|the other NUMBER")
    if shape.has(_SAYS_HOW_MUCH):  # then what the land lies outside is only the reason
        named_land = named_land.without(rf"outside(?! (?:of )?{_OUR_LAND}(?!\S))")
    if _is_elsewhere(named_land) is not False or shape.has(rf"(?:not|never) (?:\w+ )?{ENDING}"):
        return [RELEASES_OTHER_LAND]
    rest = shape.without(_DENIES_A_PART)
    names_area = rest.has(f"NUMBER {UNIT}") and not rest.has(_WHOLE)
    names_area |= any(shape.number(share[0]) < 100 for share in rest.find_all("PERCENT"))
    if is_part or rest.has(_PART) or names_area:
        found = read_new_quantity(shape)
        adds_land = any(isinstance(one, QuantityChange) and one.by > 0 for one in found)
        if adds_land or not shape.has(_SAYS_WHAT_IS_LEFT):
            found = [Unread(Topic.AMOUNT, "does not plainly say how much land is left")]
        return [
            PartRelease(),
            *found,
            *(read_new_price(shape) if shape.has("RENT ~4 MONEY") else ()),
        ]
    if _releases_a_place(shape):
        return [Unread(Topic.LIFE, "may release only the part that it names")]
    is_ended = kind.has(r"terminat\w+|surrender\w*") and shape.has(rf"{_TAKEN_DOWN}|^terminated")
    if shape.text and not (is_ended or shape.has(f"{_WHOLE}|{_AGREEMENT}|{_NAMES_NO_PART}")):
        return [Unread(Topic.LIFE, "does not say that the whole agreement is released")]
    stated = shape.find(_ENDS_ON)
    if kind.has("notice") and not stated:
        return [Unread(Topic.LIFE, "does not say from when the notice ends the agreement")]
    return [Ending(shape.date(stated[1]) if stated else None)]


def _releases_a_place(shape: Shape) -> bool:
    """Whether the thing released is named, and is not the agreement: "released the orchard"."""
    things = [Shape(found[1], {}) for found in shape.find_all(_THING_RELEASED)]
    return bool(things) and not shape.has(_WHOLE) and not any(one.has(_AGREEMENT) for one in things)


def _operations(kind: Shape, shape: Shape) -> list[Provision]:
    is_pooled = _is_pooled(shape)
    is_elsewhere = _is_elsewhere(shape)
    if is_elsewhere and not is_pooled:
        return []
    if is_elsewhere is not False and not is_pooled:
        return [_doubt(EventKind.OPERATIONS, "may not be on this land")]
    if not _has_happened(shape):
        return [_doubt(EventKind.OPERATIONS, "may not have begun")]
    has_stopped = shape.without(rf"(?:not|never) {_WORK_STOPPED}").has(_WORK_STOPPED)
    if not (is_pooled or has_stopped) and _denies_something(shape):
        return [_doubt(EventKind.OPERATIONS, "denies something that may matter")]
    if shape.has(_BY_OTHERS) or (shape.has(_PAPERWORK) and not shape.has(_BEGUN)):
        return [_doubt(EventKind.OPERATIONS, "may not be work begun under this agreement")]
    if shape.has(_GROUNDWORK) and not shape.has(_UNDER_WAY):
        return [_doubt(EventKind.OPERATIONS, "may be only groundwork")]
    causes = causes_in(shape, WORK) or causes_in(kind, WORK)
    if shape.text and not causes and not shape.has(f"{ANY_WORK}|{_DONE}|{_WORK_STOPPED}|wells?"):
        return [_doubt(EventKind.OPERATIONS, "does not say what work was done")]
    if is_pooled and (is_elsewhere is not False or not shape.has(rf"(?:on|upon) {_OUR_LAND}")):
        causes |= {"pooled"}
    is_held = shape.has("held by production") or kind.has("held by production")
    stops_rent = True if is_held and not shape.has(KEEPS_RENT) else _stops_rent(shape)
    return [Interruption(EventKind.OPERATIONS, stops_rent, has_stopped, causes)]


def _suspension(shape: Shape) -> list[Provision]:
    if shape.has(rf"{_OUR_LAND} ~2 (?:not affected|unaffected|untouched|excluded)"):
        return []
    if _is_elsewhere(shape.without(rf"no ~2 (?:{ANY_WORK}|drilling|access|entry) on")) is not False:
        return [_doubt(EventKind.SUSPENSION, "may not be on this land")]
    if not _has_happened(
        shape.without("no (?:drilling|work|operations|construction|mining|entry)")
    ):
        return [_doubt(EventKind.SUSPENSION, "may not have taken effect")]
    if _denies_something(shape):
        return [_doubt(EventKind.SUSPENSION, "denies something that may matter")]
    causes = causes_in(shape, HINDRANCES)
    is_hindrance = causes or shape.has(rf"{ANY_HINDRANCE}|{OBSTRUCTED}|suspended|abated|paused?")
    stops_rent = _stops_rent(shape)
    if shape.text and stops_rent is None and (not is_hindrance or shape.has(_NO_BAR_TO_WORK)):
        return [_doubt(EventKind.SUSPENSION, "does not say that this agreement is suspended")]
    ends = [shape.date(found[1]) for found in shape.find_all(_LAST_DAY)]
    until = ends[0] if len(set(ends)) == 1 else None
    suspension = Interruption(EventKind.SUSPENSION, stops_rent, False, causes, until)
    is_limited = shape.has(_LIFTED) or (not until and shape.has(f"{_LAST_DAY}|{_FOR_A_TIME}"))
    end_matters = is_limited and stops_rent is not False
    return [suspension, MAY_BE_OVER] if end_matters else [suspension]


def _denies_something(shape: Shape) -> bool:
    """Relief is not taken from a description with a "not" or an "only" that is unaccounted for."""
    return shape.without(f"{_HARMLESS_DENIAL}|{_BACKGROUND}").has(_DENIES)


def _stops_rent(shape: Shape) -> bool | None:
    if not shape.has("RENT"):
        return None
    if shape.has(KEEPS_RENT) or shape.has(DEFERS):
        return False
    is_plain = shape.has(STOPS_RENT) and not shape.has("half|PERCENT|part|partly|MONEY")
    return True if is_plain else None


def _doubt(kind: EventKind, why: str) -> Unread:
    return Unread(Topic.LIFE, why, kind=kind)
