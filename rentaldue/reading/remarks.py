# ruff: noqa: E501
"""Whether a sentence in a note or clause is harmless, or speaks of the rent or the agreement's life."""

import re
from decimal import Decimal

from rentaldue.reading.causes import ANY_HINDRANCE, ENDING, OBSTRUCTED
from rentaldue.reading.clauses import STOPS_RENT
from rentaldue.reading.due_phrases import take_from_prose
from rentaldue.reading.sentences import split_sentences
from rentaldue.reading.shapes import Shape, either, shape_of
from rentaldue.reading.steps import FROM, first_day_of
from rentaldue.reading.sums import (
    CHANGE,
    DATES_A_PAYMENT,
    INDEX,
    PER_UNIT,
    RISE,
    UNIT,
    YEARLY,
    read_sums,
)
from rentaldue.reading.timing import (
    AT_SIGNING,
    MAY_RUN_LONGER,
    PAID_UP,
    ROLLING,
    read_due,
    read_grace,
)
from rentaldue.reading.variations import BY_AGREEMENT
from rentaldue.standard.dates import MONTH_NAME
from rentaldue.standard.provisions import (
    AtSigning,
    Ending,
    FirstDue,
    InParts,
    Minimum,
    PricedPer,
    Provision,
    RoundsUp,
    TermField,
    Topic,
    Unread,
)
from rentaldue.standard.schedule import Frequency, Price

MAY_HAVE_ENDED = "says that the agreement or its rent may have ended"
UNKNOWN_STATUS = Unread(Topic.LIFE, "is a status that was not understood")
MAY_CHANGE_QUANTITY = Unread(Topic.AMOUNT, "may change the quantity")
"""It matters only where the rent is priced by the unit that the words count."""
MAY_LIMIT_MINIMUM = Unread(Topic.AMOUNT, "sets a minimum, on terms that were not understood")
"""It matters only where the minimum, or a rounding, raises the rent."""

_AGREEMENT = "(?:lease|agreement|option|easement|license|contract|tenancy|term|permit to occupy)"
_NOT_SO = either(r"""
    ask\w*|want\w*|request\w*|propos\w+|talk\w*|discuss\w*|wonder\w*|complain\w*|offer\w*|inquir\w+|enquir\w+|declin\w+|refus\w+
""")
_OF_OTHER_THINGS = either(r"""
    OTHER|(?:gst|vat|hst) regist\w+|insur\w+|coverage|liability|occurrence|indemni\w+|interest (?:at|on|of|shall|accrues)|bears? interest|withh[eo]ld\w*|fine[sd]?
    gates?|fenc\w+|(?<!\d )crops?(?! years?)|livestock|repairs?|costs?(?! PERCENT)|expenses?|electric\w*|power|water|weeds?|mortgage|loan|purchase price
""")
_OF_AMOUNT = either(rf"""
    RENT ~12 (?:MONEY|PERCENT|{INDEX})|(?:MONEY|PERCENT|{INDEX}) ~8 RENT|RENT ~8 (?!\+){CHANGE}|(?!\+){CHANGE} ~6 RENT|(?:FRACTION of|NUMBER times) (?:the )?RENT|RENT ~20 (?:percentage|proportion) ~5 interest
    (?:credit\w*|offset|set off|deduct\w*|recoup\w*) ~4 (?:against|from) (?:\w+ ){{0,2}}RENT|RENT (?:is |of |now |at |went to |goes to )+NUMBER|RENT ~2 NUMBER ~3 times
    pay only the (?:shortfall|difference|excess)|^(?:the )?(?:greater|higher) of|^MONEY ~12 whichever is (?:the )?(?:greater|higher|more)
    ^(?:goes|went|moves|changes|drops|rises|steps|increases)(?: up| down)? (?:to|by) MONEY|RENT (?:shown|listed) (?:is|was) (?:the |for |as of )(?:NUMBER|DATE)
    RENT ~4 (?:in addition|plus|together with)(?! ~3 OTHER)|(?:or|any) fraction\w* ~2 (?:acre|thereof)|acre\w* ~6 round\w* up|(?:fraction\w*|part(?:ial| of an)? acres?) ~6 (?:round\w* up|whole|full)|part(?:ial)? hectares? ~6 (?:whole|full)
    (?<!year )round\w*(?:(?: (?!NUMBER)\w+){{0,5}}| (?:up |down )?to NUMBER) (?:acre\w*|hectares?)|(?:acre\w*|hectares?|area|quantity) ~3 round(?:ed|s|ing)
""")
_OF_SOME_AMOUNT = either(rf"""
    MONEY (?:\w+ )?(?:{PER_UNIT}|{YEARLY}|per month|a month|monthly|per quarter)|(?:{PER_UNIT}|{YEARLY}) ~3 MONEY|escalat(?:or|ors|ion|es)|cpi|rpi|cpih|price index|indexed (?:to|annually|yearly)|index linked
    (?:rate|payments?|fees?|amount|sum) ~5 (?:MONEY|PERCENT|doubl\w+|increas\w+|goes up|rises?|steps? up)|{RISE} ~4 (?:PERCENT|MONEY)|PERCENT ~2 (?:{RISE}|{YEARLY})
    (?:goes|went|go|going|moves?|changes?|drops?|falls?) (?:\w+ )?(?:to|by) MONEY|(?:becomes?|now) MONEY|MONEY (?:starting|beginning|commencing|from (?:DATE|NUMBER|the))
    ^(?:plus|less|minus) ~6 (?:MONEY|PERCENT|NUMBER)|NUMBER bushels|(?:FRACTION|PERCENT|half|share) of ~3 (?:crops?|harvest|revenues?|sales|income|receipts|turnover|gross)|^or (?:PERCENT|MONEY)
    (?:adds?|extra|additional) (?:an? )?(?:PERCENT|(?:MONEY|NUMBER|hundred|thousand) {YEARLY})|PERCENT (?:more|less|higher|lower)|(?:lessor|landlord|owner) (?:shall )?receive ~4 MONEY
    pays? (?:\w+ )?PERCENT of|discount of PERCENT|(?:years?|months?) (?:is|are) free
    side letter ~8 {CHANGE}|{CHANGE} ~5 side letter|steps? (?:at|in|from) year NUMBER|(?:share|interest) ~2 to (?:PERCENT|FRACTION)
    minimum ~3 MONEY|MONEY minimum|greater of|years? NUMBER ~6 MONEY|MONEY ~3 years? NUMBER|NUMBER {PER_UNIT}
""")
_CROP_SHARE = (
    r"(?:FRACTION|PERCENT|half) of (?:the |all )?crops? ~3 to (?:the )?(?:lessor|landlord|owner)"
)
_THE_SUM = r"(?:^|(?<=the )|(?<=each ))(?:payments?|amount|figure|sum|consideration|rate|fee)(?! (?:of|for|on|was made) (?!MONEY))"
"""With nothing to say which sum is meant, it is the rent."""
_LEADS_TO_SUM = either(rf"""
    {CHANGE}|{YEARLY}|{MONTH_NAME}|{UNIT}|DATE|DAY|NUMBER|ORDINAL|CITE|\W+|the|an?|it|this|is|was|be|shall|will|to|by|from|of|on|in|at|for|per|then|now|and|with
    go|goes|went|going|moves?|changes?|falls?|becomes?|up|down|starting|beginning|commencing|effective|as|after|thereafter|years?|lease|each|every|anniversary|fixed|we|agreed|schedule|not less than
""")
_NO_CHANGE = rf"(?:no|not|without|never) ~3 (?:{INDEX}|{CHANGE}|extra|additional)(?: RENT| or \w+)?|without ~4 (?:offset|set off)"
_ALLOWS_CHANGE = either(rf"""
    {BY_AGREEMENT}|{ENDING}|{OBSTRUCTED}|{ANY_HINDRANCE}|if|should|where|when|whenever|once|until|varied|revision|no|not|nothing
""")
_MAKES_CHANGE = rf"MONEY|PERCENT|NUMBER (?:{UNIT}|{PER_UNIT})|fraction\w*|round\w*|(?!RENT review){INDEX}|escalat\w+|doubl\w+|tripl\w+|(?:twice|NUMBER times) the|(?:shall|will) ~8 (?:each|every) (?:\w+ )?(?:year|anniversary)"
_LEGAL_WORDING = (
    r"shall|hereby|hereunder|herein|hereof|(?:lessee|tenant|lessor|landlord) (?:may|will|agrees)"
)
_DOES_ARITHMETIC = rf"{CHANGE}|{INDEX}|PERCENT|FRACTION|NUMBER|OTHER|not be (?:payable|due)|(?:whole|entire) term|plus|less|addition\w*|further (?:sum|RENT|MONEY)|extra|also|credit\w*|deduct\w*|offset|waive\w*|vat|gst|(?:per|an?|each|every) (?:day|week|ton|tonne|barrel)|(?:per|each) well"
_IF_HOLDING_OVER = r"(?:if|should) ~6 (?:holds? over|holds? possession|remains? in possession)"
_AFTER_THE_TERM = rf"{_IF_HOLDING_OVER}|holding over|holdover"
_OF_A_PAYMENT = (
    r"ck|checks?|re ?issued|mailed|wired|(?:was|were) paid|neighbou?rs? (?:gets?|got|is getting)"
)
_NEXT_REVIEW = rf"^(?:next (?:RENT )?review|RENT review (?:is )?due)(?: is| due| in| on| :| {MONTH_NAME})* (DATE|NUMBER)$"
_FIRST_DUE = either(r"""
    (?:(?P<nth>ORDINAL) (?:RENT|payment)(?: , (?P<sum>MONEY) ,)?(?: is| was| falls)? (?:due|payable)|RENT (?:commence[sd]|commencement|starts?|started|begins|began)(?: date)?(?: is| was| :)?)(?: on)? (?P<day>DATE)
""")
_IS_A_YEARS = either(rf"""
    (?:RENT|rate|MONEY|NUMBER) is (?:for the (?:whole |full )?year|{YEARLY})(?= , (?:paid|split))|(?:yearly|annual) RENT(?= , (?:paid|split))
    half (?:at )?each(?: time| payment| term)?|half and half|half spring (?:, )?half fall|NUMBER equal payments
    (?:NUMBER )?(?:equal )?halves|(?:split|paid) (?:over|in|into) (?:the )?NUMBER quarters
""")
_ONLY_DIVIDES = r"(?:(?:_|,|paid|payable|in|split) ?)+"
_ON_A_DAY_EACH_YEAR = rf"(?:bills?|invoices?|pay|wants?|expects?) ~4 DAY ~1 {YEARLY}|not (?:on )?the anniversary|(?:^|(?<=[,:] ))DAY (?:,|and|per) DAY"
_RISES_PLAINLY = either(rf"""
    MONEY more {YEARLY}|go(?:ing|es)(?: up)? to NUMBER (?:with|{FROM}) (?:the )?(?:DATE|NUMBER|{MONTH_NAME})
""")
_MAY_CHANGE_SOMETHING = (
    r"pay\w*|paid|RENT|owe\w*|took|taken|gave|releas\w+|less|more|only|now|since|down|up|off"
)
_MAY_END_SOMETHING = r"ended|finished|over|gone|quit|out|stopped|closed|nothing|last|final|back"
_NOT_A_SHARE = (
    r"[nsew]{1,2}|north\w*|south\w*|east|west|CITE|miles?|called|crops?|nri|wi|orri|spring|fall"
)
_OF_A_FLOOR = r"minimum|less than|readjusted|or (?:any )?fraction"
_NEXT_LIMB = r"(?:, )?and(?= (?:the |an? )?(?:annual )?(?:OTHER|RENT|payment in advance)(?!\S))"
_OF_THE_RENT = rf"RENT|{PER_UNIT}|{YEARLY}|greater|whichever"
_LEAVES_RENT_OWED = either(r"""
    (?:provided , that )?(?:all )?(?:such|the|which) (?:\w+ ){0,3}RENT ~7 be (?:credited|credits?) (?:against|on|upon) (?:the )?OTHER(?: (?!MONEY|RENT (?:shall|is) (?!made))[^\s,;]+){0,20}
    in addition to (?:any |all |the )?(?:other considerations?|OTHER)|(?:renew|extend) ~4 for ~3 NUMBER years
""")
_NO_TERM_OF_THE_SUM = r"^(?:DATE|UNCLEAR)|is (?:the )?ORDINAL (?:anniversary|payment)"
_NOMINAL = r"(?:upon|on) (?:the )?payment of MONEY|(?<=security )OTHER of MONEY|minimum (?=RENT(?! MONEY)|OTHER)\w+"
_OF_AREA = either(rf"""
    (?:acreage|area|quantity|acres) ~3 (?:now|reduced|increased|corrected|should be|actually|is really|changed|revised|amended) ~3 NUMBER
    (?:now|actually|really|only|down to|up to|pay\w* on) NUMBER {UNIT}(?! (?:is|are) \w+able)|pay\w* on NUMBER(?: {FROM}| now|$)|NUMBER {UNIT} ~2 (?:released|surrendered|added|dropped|remain\w*|retained)|(?:released|surrendered|added|dropped) NUMBER {UNIT}
    (?:(?:handed|gave|given|turned|took) back|gave up|lost|condemned) ~1 NUMBER (?!foot){UNIT}|NUMBER {UNIT} ~1 (?:back|(?:given|taken) (?:out|up)|condemned)
    (?:re ?)?(?:survey|measur)\w* ~3 NUMBER (?!foot){UNIT}
""")
_OF_DATE = either(r"""
    (?:RENT|payments?) ~5 (?:due|payable|paid|falls?) ~6 (?:DAY|quarterly|monthly|half yearly|semi ?annual\w*|in arrears?|install?ments|every (?:other|ORDINAL)|(?:alternate|odd|even) ~1 years|quarter days|ORDINAL (?:day )?of|NUMBER days (?:before|prior))
    ^(?:all )?(?:RENT|payments?) (?:shall|must|has to) (?:be made|reach) ~8 (?:before|ahead of|prior to) (?:the|each) anniversary
    (?:due|RENT|payment|anniversary) date (?:is (?:now |the )?(?:DAY|DATE|ORDINAL)|now|(?:\w+ ){0,2}(?:moved|changed|shifted|reset))|(?:^|(?:RENT|payments?|fees?|sum|rate|MONEY|it|now|annually|yearly) ~3 )(?:due|payable) (?:on |by |each |every )?(?:the )?DAY|anniversary ~1 (?:moved|changed|shifted|reset)
    ^(?:paid |due )?(?:quarterly|monthly|half yearly|semi ?annual(?:ly)?)(?: in advance| in arrears?| on| ,|$)|quarter days|^(?:half|FRACTION|PERCENT) (?:on |by |due )?DAY
    (?<!OTHER is )(?<!OTHER shall be )payable (?:quarterly|monthly|half yearly|semi ?annual\w*|in arrears?)|(?:monthly|quarterly) (?:RENT (?:is|of|shall)|install?ments)
""")
_OF_GRACE = r"grace ~6 NUMBER|NUMBER ~3 grace|no grace|grace (?:period )?(?:\w+ )?(?:waived|extended|removed|struck|deleted|shortened)"
_HAS_ENDED = either(rf"""
    {_AGREEMENT} (?:(?:was|is|has|had|been|now|since|fully|formally|being) ){{0,3}}(?:terminated|cancell?ed|expired|lapsed|released|surrendered|relinquished|forfeited|dropped|ended|abandoned|void|dead|assigned (?:out|away)|bought out|superseded|replaced|exercised|suspended)
    (?:terminated|cancell?ed|released|surrendered|relinquished|dropped|exercised|gave up|let go) (?:the |this |our )?{_AGREEMENT}|held by production|{_AGREEMENT} (?:ends|expires|terminates)(?= on DATE$)
    ^ended (?:by agreement |early )?(?:on )?DATE|nothing (?:more|further) (?:to pay|due|owed)
    ^(?:[^\s_]+ )?(?:terminated|cancell?ed|expired|surrendered|released|lapsed)(?: (?:on |in |effective |as of )?(?:DATE|UNCLEAR|NUMBER|FRACTION)|$)
    (?:do not|stop|not to|cease|no longer) pay\w*(?! (?:from|by|the (?!RENT)\w+|issued|placed|OTHER))|RENT not (?:to )?be paid|(?:notice of termination|termination notice) ~2 (?:sent|served|given|received)|we (?:bought|purchased|now own) the (?:land|property|fee|site)
""")
_SOME_OTHER_PAPER = rf"(?:old|prior|earlier|previous|former|his|her|their|neighbou?r) (?:\w+ )?{_AGREEMENT}|(?:grazing|hunting|deer|farm|hay|crp|pasture) lease|(?!(?:the|this|our|lease|option|license|easement|RENT) )[a-z]+ (?:agreement|contract)|stop payment"
_RUNS_LONGER = rf"{_AGREEMENT} ~3 (?:extended|renewed)|(?:extended|renewed) (?:the |this )?{_AGREEMENT}|(?:extension|renewal) ~2 (?:signed|exercised|executed)|(?:signed|exercised|executed) ~2 (?:extension|renewal)|hold(?:ing)? ?over"
_SUM = r"(?:RENT|payments?|rate|amount|fee|acreage|due date|time to pay)"
_PAID_AHEAD = r"(?:check|payment) covered NUMBER years|NUMBER (?:was|is) pre ?paid"
_IN_DOUBT = either(rf"""
    {_SUM} ~4 (?:wrong|incorrect|disputed|in dispute|out of date|forgiven|prorated|pro rata|deferred|on hold|went (?:up|down)|garnish\w+|offset|under review)|prorat\w+ ~2 {_SUM}
    (?:rate|amount|acreage|due date|time to pay) (?:is |was |has |been )*(?:changed|reduced|increased|extended|now(?! confirmed))|no payments? (?:is )?(?:needed|required|due|owed)|nothing (?:is )?(?:owed|due|owing)
    (?:extra|additional|further|add) MONEY ~8 (?:due|year|payable|owed)|RENT (?:NUMBER )?pre ?paid|pre ?paid (?:through|to|until|NUMBER|for)|owns (?:only )?(?:an? )?(?:undivided )?(?:half|PERCENT|FRACTION)|must be (?:received|in)(?! writing)
    (?:agreed|said) (?:to wait until|we (?:can|may) pay (?:in|by|late|later))|{_PAID_AHEAD}|comes? off the next|has only (?:an? )?(?:undivided )?(?:half|FRACTION|PERCENT)
    {_SUM} ~4 is the old
    (?:pay|pays|owe|owes) (?:only )?(?:half|double|FRACTION|PERCENT|less|more|extra)|(?:skip|forg[aio]ve\w*|waiv\w+|let \w+ off) ~3 (?:RENT|payment|year)|years? ~2 paid (?:ahead|in advance)|NUMBER ~1 covered by|new (?:figure|rate|amount|sum) (?:is )?NUMBER|{_SUM} ~4 stale
""")
_MAY_BE_GONE = either(rf"""
    {_AGREEMENT} ~2 no longer in (?:effect|force)|notice to quit|^superseded by|(?:let|gave) this lease (?:go|back|up)
    {_AGREEMENT} is over$|voided the {_AGREEMENT}|(?:land|site|property) ~2 condemned
    (?:site|store|shop|sign|billboard|structure|tower|mast|kiosk) (?:was |is )?(?:decommissioned|removed|dismantled|taken down|vacated|closed down)
    ^(?:we )?(?:moved out|vacated|not renew\w+|gave (?:it )?(?:up|back|notice))|we (?:moved out|vacated|are not renewing)
    (?:turned|gave|handed) (?:it|this NUMBER) (?:back|up)|we (?:gave back|walked away|let the ~3 go)|project (?:was |is )?(?:cancell?ed|abandoned|dead)|now on OTHER
    closed on (?:the |our )?purchase of (?:this|the) (?:land|property|site)
""")
_RENT_IS_THE_FIRST = r"(?:base )?(?:RENT|fee|amount) (?:shown |listed )?(?:is|was|=) (?:the |for )*(?:(?:initial|starting|original)(?: term| year)?|year (NUMBER)|(ORDINAL)(?: year| anniversary)?)(?: RENT| amount| payment| figure)?"
_MOVES_TO_A_NUMBER = rf"^(?:RENT )?(?:{RISE}|went up|reduced|lowered|cut) to (NUMBER)(?= (?:{FROM}|{PER_UNIT}|{YEARLY}|in|on)(?!\S)|$)"
_A_BARE_NUMBER = rf"(NUMBER)(?! (?:{UNIT}|days?)(?!\S))"
_WHEN = rf"every NUMBER after|NUMBER|DATE|ORDINAL|{MONTH_NAME}|years?|in|for|from|after|since|as of|effective|to|through|until|thereafter|onwards?|on|then|and|the|(?:begin|start) with|anniversar\w+|schedule|[-,:;]"
_BARE_SUMS = rf"(?:(?:{_WHEN}) )*MONEY(?: (?:MONEY|{_WHEN}|(?:due )?(?:each|per)(?: payment| time| install?ment)?))*"
_IS_SPENT = either(r"""
    paid|sent|gave|gift\w*|donat\w+|refund\w*|reimburs\w+|bill\w*|invoic\w+|quot\w+|settle\w*|bought|sold|worth|lost|reward|limit|over|under|(?:more|less) than
    for (?!NUMBER|DATE|ORDINAL|(?:the |this |next )?(?:years?|term|lease|season))\w+
""")
_CHANGES_WHAT_IS_PAID = either(rf"""
    ^(?:add|extra) MONEY|(?:half|FRACTION|full|double) (?:price|rate)|(?:is|goes) (?:double|half)$|^doubles|no charge (?:until|for NUMBER|this|in)
    ^(?:free|skip\w*|waived?) (?:for |in |until )?(?:NUMBER|DATE|{MONTH_NAME}|this year)|pa(?:y|id) every (?:other|ORDINAL|NUMBER) years?
    ^(?:reduced|increased|raised|cut|lowered|amended|revised|adjusted) (?:from NUMBER ~1 )?(?:to|by) (?:NUMBER|PERCENT)
    paid NUMBER years (?:ahead|in advance|up front)|^split ~2 with|(?:pa(?:y|id)|bill\w*|charg\w+) (?:on|by|for|in) ~2 (?:whole|full) (?:acres?|hectares?)|^due in {MONTH_NAME}
    (?:steps?|goes|went|rises|raised|drops)(?: up| down)? to NUMBER (?:in|from|on)|^NUMBER (?:onwards?|and after|on) NUMBER$
""")
_CLAIMED_BY_OTHERS = r"(?:irs|OTHER) levy|levy ~4 RENT|garnish\w+|(?:money|RENT|payments?|half|share) (?:now )?go(?:es)? to ~2 (?:receiver|lender|trustee|ex|court)|(?:lessor|landlord|owner) ~3 (?:bankrupt\w*|receivership|liquidation)|appointed a receiver|receiver (?:was )?appointed|(?:land|property|farm) now belongs|is the owner since|(?:bank|lender) took ~2 back|(?:llc|company|partnership|trust) was dissolved"
_PAYMENT_FAILED = r"(?:check|ck|payment|ach|wire|RENT) (?:was |has )?(?:bounced|came back|returned|refused|rejected)|(?:never (?:got|received)|refused) ~3 (?:check|ck|payment|RENT)|(?:check|ck|payment) (?:did not|never|has not) (?:arriv|com|cam)\w+|(?:check|ck|payment) was for (?:the other|another)"
_SOME_YEAR = re.compile(r"(?i)\b(?:19|20)\d\d\b|[/']\d\d\b|\b(?:last (?:year|yr)|once|ago|first)\b")
_HANDLED = either(r"""
    paid(?! in (?!advance|full)| every other| through| until| out of)|payable|due(?! in)|fixed|flat|current|unchanged|taxable|exclusive|inclusive|included|ok|correct|up|on time|on the|missed|late|made up
    verified|checked|confirmed|agreed to|abstracted|approved|requested|entered|billed|invoiced|coded|booked|posted|tracked|migrated|pulled|issued|reissued|mailed|sent|wired|goes (?:in equal shares|equally) to|collected|deposited|remitted|received|gone|not assigned|assigned to (?:her|him|them)
""")
_COPULA = r"(?:is|are|was|were|has|have|will|to be|be|been|being|now|always|usually|also|by custom)"
_SAYS_MORE = rf"RENT(?:(?: {_COPULA})+ (?!{_COPULA} )| (?=\w+ed(?!\S)))(?!{_HANDLED}(?!\S))\w+"
_PAPER = r"(?:rider|exhibit|schedule|addendum|appendix|side letter|amendment|CITE)"
_SENDS_ELSEWHERE = rf"RENT ~2 (?:see|per|subject to|governed by|set out in) ~2 {_PAPER}|see ~2 {_PAPER} ~2 RENT|(?:new|revised|different) RENT"
_CONDITIONAL = (
    "if|unless|should|may|shall|upon|when|whenever|in the event|until|once|where|after|while|during"
)

_ACTIVE = either("""
    active|act|good standing|current|live|in (?:force|effect|term|good standing)|open|effective|executed|signed|valid|ok|good|yes|y|a|ongoing|held|leased
    primary(?: term)?|(?:development|option|extended|initial) (?:term|period)|extended|renewed|paying|pay|paid|existing|approved|recorded
    trading|operating|operational|(?:under |in )?(?:construction|option)|in service|true|subsisting|occupied|on air|fully executed|(?:in )?(?:development|renewal term)
""")
_ENDED = either(rf"""
    {ENDING}|expired|lapsed|ended|closed|inactive|dead|dropped|sold|divested|forfeited|void|held by production|producing|termed|term d|decom(?:missioned)?|renounced|assigned out|past|reclaimed(?= -)|exercised|purchased
""")
_A_KIND = r"(?:\w+ ){0,4}(?:lease|license|easement|wayleave|option)"
"""A column of stages may only say what kind of agreement it is now."""
_NOT_IN_FORCE = r"no|not|non|former|old|prior|ex|draft|propos\w+|pending|prospect\w+|await\w*|negotiat\w+|un\w+|suspend\w+|paid up|assign\w*|disput\w+"
_NOT_PAID_UP = rf"(?:not|no) (?:an? )?(?:{PAID_UP})|paid up (?:to|through|until)"


def read_status(shape: Shape) -> list[Provision]:
    """A register's status cell."""
    if shape.has(PAID_UP):
        return [Frequency.PAID_UP]
    if shape.is_only(rf"(?:lease )?{_ACTIVE}(?:(?: [-,]| per)? {_ACTIVE})?(?: lease)?"):
        return []
    if shape.is_only(_A_KIND) and not shape.has(f"{_ENDED}|{_NOT_IN_FORCE}"):
        return []
    if shape.is_only(rf"(?:{_ACTIVE}(?: [-,]| per)? )?{ROLLING}"):
        return [MAY_RUN_LONGER]
    ended = rf"(?:lease |active (?:[-,] )?(?=held by))?{_ENDED}(?:(?: [-,]| per)? {_ENDED})?(?: [-,])?(?: on| effective| as of)?(?: (?P<day>DATE))?"
    if shape.is_only(ended) and (found := shape.find(f"{ended}$")):
        return [Ending(shape.date(found["day"]) if found["day"] else None)]
    return [UNKNOWN_STATUS]


def read_remark(shape: Shape, field: TermField) -> list[Provision]:
    """A sentence of a note or a clause. It gives nothing if it is harmless."""
    shape = _with_new_sum_named(shape.copy())
    if shape.has(_IS_A_YEARS) and (rest := shape.without(_IS_A_YEARS)).is_only(_ONLY_DIVIDES):
        return [InParts(), *(Price(rest.number(one[0])) for one in rest.find_all("MONEY"))]
    found = take_from_prose(shape)
    if not shape.has("MONEY|install?ments?|due"):  # only a lease's name for its rent
        shape = shape.reworded(r"(?<=the )monthly (?:\w+ )?RENT", "RENT")
    for first in shape.find_all(_FIRST_DUE):
        if not first["nth"] or shape.count(first["nth"]) == 1:
            found.append(FirstDue(shape.date(first["day"])))
            shape.strike(first[0], f"RENT {first['sum'] or ''}".strip())
    if shape.without("(?:no|not|without) ~2 gross\\w* up").has(r"gross\w* (?:\w+ ){0,2}up"):
        found.append(Unread(Topic.AMOUNT, "may add withheld tax to the rent"))
    elif _speaks_of_amount(shape):
        found += _amount(shape, field)
    if not shape.has(_IF_HOLDING_OVER):
        for part in shape.split(";"):
            found += _timing(part) + _life(part, field)
    return found


def read_loose_ends(shape: Shape) -> list[Provision]:
    """What a note says of the rent is harmless only if it is about how the rent is handled."""
    if shape.has(r"if|unless|shall|whether|asked|asking|ck|check|keyed|typed"):
        is_ahead = shape.has(_PAID_AHEAD)
        return [Unread(Topic.AMOUNT, "says that rent was paid ahead")] if is_ahead else []
    if shape.has(_MAY_BE_GONE):
        return [Unread(Topic.LIFE, MAY_HAVE_ENDED)]
    if shape.has(_CLAIMED_BY_OTHERS):
        return [Unread(Topic.PAYEE, "says that someone else may claim the rent")]
    if shape.has(_ON_A_DAY_EACH_YEAR) and not shape.has(_OF_OTHER_THINGS):
        return [Unread(Topic.DATE, "may give the rent a day of its own")]
    first = shape.find(f"^{_RENT_IS_THE_FIRST}$")
    if first and all(shape.count(name) == 1 for name in first.groups() if name):
        return []
    if shape.has(f"{_SAYS_MORE}|{_SENDS_ELSEWHERE}|{_IN_DOUBT}|{_CHANGES_WHAT_IS_PAID}"):
        return [Unread(Topic.AMOUNT, "says something of the rent that was not understood")]
    has_sum = any(shape.number(one[0]) >= 1 for one in shape.find_all("MONEY"))  # "7C" is a berth
    if has_sum and not shape.has(f"{_OF_OTHER_THINGS}|{_OF_A_PAYMENT}|{_IS_SPENT}|{_NOT_SO}"):
        return [Unread(Topic.AMOUNT, "names a sum, and does not say what it is for")]
    return []


def figures_in(shape: Shape) -> set[Decimal]:
    """Those that may be sums."""
    rest = shape.without(rf"years? NUMBER|MONEY for|NUMBER (?:days?|months?|years?|{UNIT})")
    figures = (shape.number(one[0]) for one in rest.find_all("NUMBER|MONEY"))
    return set(filter(_is_no_year, figures))


def may_divide_the_rent(shape: Shape) -> bool:
    shares = shape.find_all("FRACTION|PERCENT|NUMBER (?:thirds|quarters|fifths)|half")
    return len(shares) > 1 and not shape.has(f"{_OF_OTHER_THINGS}|{_NOT_A_SHARE}")


def may_explain_shortfall(shape: Shape) -> bool:
    """Whether a sentence that seemed harmless has a figure, and a word that could make it count."""
    has_figure = bool(figures_in(shape)) or shape.has(f"PERCENT|NUMBER {UNIT}")
    may_count = has_figure and shape.has(_MAY_CHANGE_SOMETHING)
    may_end = shape.has("DATE") and shape.has(_MAY_END_SOMETHING)
    return (may_count or may_end) and not shape.has(_OF_OTHER_THINGS)


def tells_of_failed_payment(note: str, year: int) -> str:
    """The first sentence which says that a payment failed, and does not put it in another year."""
    for sentence in split_sentences(note):
        is_this_year = f"{year}" in sentence or not _SOME_YEAR.search(sentence)
        if is_this_year and shape_of(sentence).has(_PAYMENT_FAILED):
            return sentence
    return ""


def _is_no_year(number: Decimal) -> bool:
    return not 1900 <= number <= 2100


def _with_new_sum_named(shape: Shape) -> Shape:
    """In "raised to 900" with no other subject, or "Rent 900", the number is money."""
    listed = shape.find_all(_A_BARE_NUMBER) if shape.has("^RENT (?:[:=] )?NUMBER") else []
    sums = [
        one for one in listed if _is_no_year(shape.number(one[1])) and shape.number(one[1]) >= 100
    ]
    for said in shape.find_all(_MOVES_TO_A_NUMBER) or sums:
        name = said[1].replace("NUMBER", "MONEY")
        shape.figures = shape.figures | {name: shape.figures[said[1]]}
        shape.strike(said[1], name)
    return shape


def _speaks_of_amount(shape: Shape) -> bool:
    if shape.is_only(_BARE_SUMS) or any(map(shape.is_only, DATES_A_PAYMENT)):  # no other subject
        return True
    if shape.has(_RISES_PLAINLY) and not shape.has(_OF_OTHER_THINGS):
        return True
    for part in shape.without(rf"{_NO_CHANGE}|{_NOMINAL}").split(";"):
        if not part.has(_OF_OTHER_THINGS):
            part = part.reworded(_THE_SUM, "RENT")
        if part.has(_AFTER_THE_TERM) or (part.has(_OF_A_PAYMENT) and not part.has(CHANGE)):
            continue
        is_other = part.has(_OF_OTHER_THINGS)
        if is_other or not part.has("MONEY|PERCENT"):  # a lease's name for costs that it passes on
            part = part.reworded("additional RENT", "OTHER")
        if part.has(_OF_AMOUNT) and not (
            is_other
            and part.has(
                "late|overdue|delinquent|past due|when due|unpaid|not paid|withh[eo]ld\\w*"
            )
        ):
            return True
        if part.has(_CROP_SHARE):
            return True
        if not is_other and (part.has(_OF_SOME_AMOUNT) or part.has(_OF_AREA)):
            return True
    return False


def _amount(shape: Shape, field: TermField) -> list[Provision]:
    is_a_term = field is TermField.CLAUSE or shape.has(_LEGAL_WORDING)
    if is_a_term and shape.has(_ALLOWS_CHANGE) and not shape.has(_MAKES_CHANGE):
        return []  # a term that only allows a change makes none
    if review := shape.find(_NEXT_REVIEW):
        return [
            Unread(Topic.AMOUNT, "gives a rent review", first_day_of(shape, review[1]), varies=True)
        ]
    if shape.has(_NOT_SO):
        is_idle = not shape.has(r"agreed|signed|granted|accepted|approved|ok\w*|yes|shall")
        return [] if is_idle else [Unread(Topic.AMOUNT, "may change the rent")]
    if shape.has(_OF_AREA) and not shape.has("MONEY"):
        return [MAY_CHANGE_QUANTITY]
    shape = _without_royalty(shape)
    found = read_sums(shape.without(_NO_TERM_OF_THE_SUM), field)
    if RoundsUp() not in found and _has_another_subject(shape):
        return [Unread(Topic.AMOUNT, "gives a sum that may or may not be the rent")]
    if any(isinstance(one, Minimum) for one in found) and _only_states_a_floor(shape):
        return [MAY_LIMIT_MINIMUM if isinstance(one, Unread) else one for one in found]
    is_bare_price = all(isinstance(one, Price | PricedPer | RoundsUp | Unread) for one in found)
    if field is TermField.CLAUSE and is_bare_price and _only_states_a_sum(shape):
        # A sum that is not the rate is reported later. Conditions on the same sum change nothing.
        return [one for one in found if not isinstance(one, Unread)]
    return found


def _has_another_subject(shape: Shape) -> bool:
    """As in "Storage is $900 from 2025", which gives no step of the rent."""
    if any(map(shape.has, (f"RENT|{_THE_SUM}|{PER_UNIT}|pay|pays|payable", *DATES_A_PAYMENT))):
        return False
    lead = shape.reworded("(?:MONEY|PERCENT).*", "")
    return lead.without(_LEADS_TO_SUM).has("[a-z]+")


def _without_royalty(shape: Shape) -> Shape:
    """A lease often sets its royalty in the sentence that sets its rent."""
    limbs = shape.without(_LEAVES_RENT_OWED).split(_NEXT_LIMB)
    kept = [one.text for one in limbs if one.has(_OF_THE_RENT) or not one.has("OTHER")]
    return Shape(" ; ".join(kept), shape.figures) if kept else shape


def _only_states_a_floor(shape: Shape) -> bool:
    return _only_states_a_sum(shape.without(_OF_A_FLOOR))


def _only_states_a_sum(shape: Shape) -> bool:
    rest = shape.without(
        rf"{_NO_CHANGE}|(?<!every )NUMBER (?:years?|months?|days?)(?= from| after| of|$| ,)"
    )
    return len(rest.find_all("MONEY")) == 1 and not rest.has(_DOES_ARITHMETIC)


def _timing(shape: Shape) -> list[Provision]:
    found: list[Provision] = []
    if shape.has(PAID_UP) and not shape.has(_NOT_PAID_UP):
        found.append(Frequency.PAID_UP)
    if shape.has(_OF_DATE):
        found += read_due(shape)
    elif shape.has(rf"(?:RENT|payment|^due|^payable) ~5 {AT_SIGNING}") and not shape.has(
        "OTHER|not|no"
    ):
        found.append(AtSigning())
    if shape.has(_OF_GRACE):
        found += read_grace(shape)
    return found


def _life(shape: Shape, field: TermField) -> list[Provision]:
    is_conditional = shape.has(_CONDITIONAL)
    if (
        shape.without(_SOME_OTHER_PAPER).has(_HAS_ENDED)
        and not (is_conditional and field is TermField.CLAUSE)
        and not shape.has("if|unless|shall|may|whether")
    ):
        day = shape.find(f"(?:{_HAS_ENDED}) (?:on |effective |as of )?(DATE)(?!.*\\d)")
        return [Unread(Topic.LIFE, MAY_HAVE_ENDED, shape.date(day[1]) if day else None)]
    if shape.has(_RUNS_LONGER) and not shape.has(rf"{_CONDITIONAL}|no|not|is"):
        return [MAY_RUN_LONGER]
    if (
        field is not TermField.CLAUSE
        and not is_conditional
        and shape.has("RENT")
        and shape.without("OTHER ~1 waived|not paid|end of").has(STOPS_RENT)
    ):
        return [Unread(Topic.AMOUNT, "says that some rent may not be owed")]
    return []
