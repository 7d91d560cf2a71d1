"""The three tables' columns, and the headings by which exports know them."""

from dataclasses import dataclass

from rentaldue.desk.sheets.vocabulary import (
    AGREEMENT_ID,
    AGREEMENT_ID_HINT,
    CLERICAL,
    CONTACT,
    ENDING,
    ENDS,
    FORMER,
    ID,
    PER_UNIT,
    STARTING,
    STARTS,
    SUMS,
    each,
)


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    synonyms: str
    """Whole headings, best first, after the name unless it is among them."""
    hints: tuple[str, ...] = ()
    """Patterns, best first, for headings that no synonym claimed. One heading must fit best."""
    required: bool = False
    telling: tuple[str, ...] = ()
    """Patterns for a whole heading, brackets and all, that beat the synonyms by fitting one."""
    unless: str = ""
    """Words that rule a heading out, whatever hint or cells it has."""
    holds: str = ""
    """A pattern for the cells, which give the column away under an unknown heading."""


@dataclass(frozen=True, slots=True)
class Schema:
    name: str
    columns: tuple[Column, ...]


GROUP_HEADING = "Name above"
"""Of the column that `layouts` adds to a report that is grouped by payee."""

_OWN_ID = Column(
    "agreement id",
    f"{AGREEMENT_ID}, file no, our ref, id, ref, reference, ref no, no, code, vertrag",
    (
        AGREEMENT_ID_HINT,
        rf"\b(file|ogl|row|right of way|wayleave|claim|concession|tenure|obligation)\b.*\b{ID}$",
        rf"^(our )?(property|land|site|asset|serial|record|deal|register|file)( {ID})*$",
    ),
    required=True,
    telling=(rf"(our |company |land )?(agreement|lease|contract)( file| serial)? {ID}",),
    unless=rf"{FORMER}|\b(type|status|lessor|owner|vendor)\b",
)
_CURRENCY = Column(
    "currency",
    "currency code, payment currency, transaction currency, document currency, doc currency, curr, "
    "ccy, crcy, cur, lcurr, local currency, wahrung, devise, moneda",
    ("currency",),
)
_TRACT = Column("tract", "tracts, tract no, tract id, parcel, parcel no, parcel id")

REGISTER = Schema(
    "register",
    (
        _OWN_ID,
        Column(
            "counterparty",
            "current lessor, current owner, "
            + each("counterparty, lessor, landowner, landlord, grantor, licensor, owner", "name, ")
            + ", lessors, mineral owner, surface owner, payee, payee name, vendor name, vendor, "
            "supplier name, supplier, business partner, contract partner, partner, party, "
            "party name, contact, contact name, name",
            (
                "lessor|landlord|grantor|licensor|counterparty",
                r"owner|landholder|proprietor|farmer|\bparty\b",
                r"payee|vendor|supplier|beneficiary|recipient|partner|associate|^ba\b|\bwho|"
                r"(paid|pay|payable|owed) to|(leased|rented) from",
            ),
            required=True,
            telling=("(lessor|landowner|landlord|grantor) (full|legal|display) name",),
            unless=f"{FORMER}|{CONTACT}|ownership",
        ),
        Column(
            "effective date",
            "effective, date effective, effective from, commencement date, commencement, "
            f"commences, commenced, term start, lease start, contract start, {STARTS}, "
            "lease date, agreement date, contract date, date of lease, dated, date",
            (
                "effect",
                STARTING,
                r"\b(grant(ed)?|issued?|lease|agreement)\b.*\b(date|dated|on)$|^(granted|acquired)$|"
                r"^date (of )?(grant|issue|lease|agreement)|^as of",
            ),
            required=True,
            telling=(
                "((lease|agreement|contract|primary|term|original|initial) )+"
                "(effective|commencement|start|begin)s?( date)?",
            ),
            unless=rf"{ENDING}|leased from|\b(acres?|rate|rental)\b",
        ),
        Column(
            "term ends",
            f"term end, term end date, end of term, lease end, effective to, {ENDS}",
            (ENDING,),
            unless=r"\b(grace|option|notice|reason|clause|type|days|paid|pay|payable|assigned)\b",
        ),
        Column(
            "payment basis",
            "basis, " + each("rental, rent, rate, price, payment, fee, charge", "basis, type"),
            (r"basis|\bcalc(?!ulated)", "(flat|fixed) (or )?per|acre (or )?flat"),
            holds=r"^((per\W?|\W?/)(net )?(acre|unit|hectare)|flat|fixed|lump)\D{0,12}$",
        ),
        Column(
            "payment rate",
            f"rate, rental rate, rent rate, unit rate, annual rate, acreage rate, per acre, "
            f"rate per acre, unit price, price, {SUMS}",
            (
                r"\b(rate|price)\b",
                r"\b(rent|rental)\b",
                r"\b(fee|amount|sum|charge|payment|cost|consideration)$",
            ),
            required=True,
            telling=(
                f"((annual|yearly|delay|rental|rent|rate|price|fee|amount) )+({PER_UNIT})",
                "((lease|annual|yearly|delay|rental|rent|current|base|fee) )+rate( amount)?",
            ),
            unless=r"royalty|bonus|interest|\btax|exchange|escalat|deposit|shut in|\bor flat|"
            r"\b(date|day|month|paid|last|late|clause|terms?|type|basis|method|frequency|status|"
            r"acres|area|notes?|conditions?|provisions?)\b",
        ),
        Column("flat sum", SUMS),
        Column(
            "quantity",
            "net acres, net mineral acres, nma, net acreage, rental acres, acres, acreage, "
            "hectares, ha, area, units, no of units, size, gross acres, menge",
            (
                r"\bnet\b.*\b(acre|ac\b|hectare|ha\b|area)|\bnma\b",
                r"acre|\bac\b|hectare|quantit|\barea\b|\b(units|rods|unit count)\b",
            ),
            telling=(
                r"((co|company|total|lease) )?net (mineral )?ac(res|reage)?|ac(res|reage)? net",
            ),
            unless=r"\b(per|bonus|name|code|manager|uom|measure)\b",
        ),
        Column(
            "grace period",
            "grace, grace days, days of grace, cure period",
            (r"grace|\bcure\b", r"\bdays (to (pay|remedy)|late)|late (payment )?(window|allow)"),
        ),
        Column(
            "condition clause",
            "clause, clauses, condition, conditions, provisions, special provisions, special terms",
            (
                r"clause|condition|provis[io]|contingenc|stipulat|abatement|relief|"
                r"^(lease |other )?terms$",
            ),
            unless=r"\b(pugh|depth|royalty|shut in|assignment)\b",
            holds=r"\b(may|shall|no rent\w*|due|payable|abate\w*|excused?)\b.*"
            r"\b(releas|suspen|amend|operations|drilling)",
        ),
        Column(
            "register note",
            "note, notes, register notes, remark, remarks, comment, comments, memo",
            (r"\bnotes?\b|remark|comment|\bmemo|^description$|\binformation$|^(long|free) text",),
            holds=r"\b(covers|(tract|parcel) \d|assigned (to|by|on)|formerly|change of name)",
        ),
        _TRACT,
        Column(
            "non-business days",
            "holidays, non working days, closed days, days closed, bank holidays",
            ("non ?(bus|work|bank)|holiday|weekend|(days?|office) closed|closed (days|on)",),
            holds=r"\b(saturdays?|sundays?|weekends?)\b",
        ),
        Column("frequency", "payment frequency, rent frequency, rental frequency", ("frequency",)),
        _CURRENCY,
    ),
)

EVENTS = Schema(
    "events",
    (
        _OWN_ID,
        Column(
            "kind",
            "event kind, event type, type of event, type, event, category, change type, change, "
            "action, activity, nature, what happened, document type, instrument type",
            (r"\b(type|kind|category|class|classification)\b|^nature of",),
            required=True,
            unless=r"^(lease|agreement|contract) type",
            holds=r"^(\w+\W)?(releas|surrender|suspen|majeure|operations|\w*amend|change)\w*\W*\w*\W?$",
        ),
        Column(
            "effective",
            "effective date, date effective, effective from, in force from, "
            f"{STARTS}, event date, date",
            (
                r"effective|operative|occur|\b(took|takes|in|of|with) effect|^wef$",
                STARTING,
                r"\bdate|^as (of|at)|^when$",
            ),
            required=True,
            telling=("(event|amendment|change) effective( date)?",),
            unless=rf"{ENDING}|{CLERICAL}|^(lease|agreement|contract) (date|effective)",
        ),
        Column("in force to", f"in force until, effective to, effective until, {ENDS}", (ENDING,)),
        Column(
            "description",
            "event description, details, detail, particulars, summary, narrative, text, "
            "notes, note, remarks, comments, comment, memo",
            (
                r"descr|detail|summary|narrat|particulars|explan|synopsis|\bwhat \w|\beffect\b",
                r"note|remark|comment|memo|\btext\b|\bterms\b|reason",
            ),
            required=True,
            unless=r"^legal|\b(date|by|name|lessor|owner|party|county)$",
            holds=r"\S+ \S+ \S+ \S+",
        ),
        Column(
            "instrument",
            "instrument no, document, document no, doc no, doc, recorded as, recording, reference",
            (r"instrument|\bdoc|deed|book|record|filed as|reception",),
            unless=r"\b(date|on|by|type)\b",
        ),
    ),
)

LEDGER = Schema(
    "ledger",
    (
        Column(
            "date",
            each("payment, check, paid", "date")
            + ", date paid, paid on, date, "
            + each("issue, transaction", "date")
            + ", date issued, doc date, document date, posting date, "
            "pstng date, post date, booking date, entry date, gl date, value date, datum, "
            "belegdatum, buchungsdatum, fecha",
            (
                r"\b(payment|paid|check|disb\w*)\b.*\bdate|^date (of )?(payment|check)|"
                r"\b(paid|sent|issued) (on|at)$|when paid|^issued$",
                r"\bdate",
            ),
            required=True,
            unless=r"\b(due|clear|void|invoice|bill|reconcil|creat|updat|modif|period)",
        ),
        Column(
            "amount",
            "amount paid, paid amount, amount, "
            + each("payment, check, transaction", "amount")
            + ", amount in doc curr, amount in local cur, amount in local currency, "
            "gross amount, gross, total amount, total, net amount, original amount, net, value, "
            "sum, paid, betrag, montant, importe",
            (r"\b(payment|paid|check)\b.*\bamount\b", r"\bamount\b", r"\b(total|sum|value)\b"),
            required=True,
            unless=r"\b(tax|vat|cleared|discount|due|open|debit|credit|unused|balance|running|"
            r"cumulative|date|cents)\b",
        ),
        Column(
            "reference",
            "memo, memo description, payment reference, description, payment description, details, "
            "text, item text, narrative, narration, particulars, purpose, remittance, "
            "remittance information, remittance advice, note, notes, remarks, comment, comments, "
            "ref, ref no, reference no, assignment, for, what for, "
            "verwendungszweck, buchungstext, libelle",
            (
                r"memo|descr|narrat|remit(?! to)|detail|\btext\b|\bref(erence)?\b|purpose|"
                r"remark|comment|"
                r"\bnotes?\b|explan|reason|"
                r"\bstub\b|regarding|\bfor$|^(re|being)$",
            ),
            required=True,
        ),
        Column(
            "payee",
            each("payee, vendor, supplier, paid to, beneficiary, creditor, recipient", "name")
            + ", name, name 1, paid to, pay to, pay to name, pay to the order of, vendor, "
            "supplier, supplier or party, beneficiary, recipient, creditor, counterparty, lessor, "
            "landowner, contact, contact name, trading partner, party, entity, to, empfanger, "
            + GROUP_HEADING,
            (
                r"payee|vendor|supplier|beneficiar|recipient|"
                r"\b(paid|pay|payable|issued|out|remit) to\b",
                r"lessor|owner|landlord|party|partner|creditor|\bwho|\b(ba|last|card) name",
            ),
            required=True,
            unless=CONTACT,
        ),
        Column(
            "instrument",
            each("check, payment, document, doc, transaction, voucher", "no")
            + ", check, num, no, document, payment id, transaction id, belegnummer",
            (r"^(check|serial|warrant|eft|ach|instrument|disb\w*)\b.* (no|ref|id)$",),
        ),
        Column(
            "status",
            "payment status, check status, clearing status, cleared status, bank status, "
            "reconciliation status, state",
            ("status",),
        ),
        Column(
            "cleared",
            "clr, reconciled, is reconciled, bank rec, rec, r, c, √, ✓, cleared date, "
            "date cleared, clear date, cleared on, reconciled date, date reconciled",
            (r"\b(cleared|reconciled|cashed|presented|settled|banked)\b",),
            unless=r"\b(amount|balance|by|doc\w*)\b",
        ),
        Column(
            "void",
            "voided, is void, void date, voided date, date voided, voided on, reversed, "
            "cancelled, canceled",
            (r"^(payment |check )?(is )?(void(ed)?|cancell?ed|reversed)( (y n|flag|ind\w*|at))?$",),
        ),
        Column(
            "debit",
            "debits, debit amount, dr, paid out, money out, withdrawal, withdrawals, spent, "
            "payment, payments, out, soll",
        ),
        Column(
            "credit",
            "credits, credit amount, cr, paid in, money in, deposit, deposits, received, receipt, "
            "receipts, in, haben",
        ),
        Column(
            "side", "debit credit, credit debit, dr cr, cr dr, d c, c d, cd, debit credit ind, s h"
        ),
        Column(
            "type",
            "transaction type, document type, doc type, source",
        ),
        Column("agreement id", AGREEMENT_ID, (AGREEMENT_ID_HINT,)),
        _TRACT,
        _CURRENCY,
    ),
)

SCHEMAS = (REGISTER, EVENTS, LEDGER)
