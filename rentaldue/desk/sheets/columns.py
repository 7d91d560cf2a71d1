"""The three tables' columns, and the headings by which exports know them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    synonyms: str
    """Whole headings, best first, after the name unless it is among them."""
    hint: str = ""
    """A pattern for headings that no synonym claimed. It must fit exactly one."""
    required: bool = False
    telling: str = ""
    """A pattern for a whole heading, brackets and all, that beats the synonyms if it fits one."""


@dataclass(frozen=True, slots=True)
class Schema:
    name: str
    columns: tuple[Column, ...]


def _each(subjects: str, endings: str) -> str:
    return ", ".join(f"{one} {end}" for end in endings.split(", ") for one in subjects.split(", "))


GROUP_HEADING = "Name above"
"""Of the column that `layouts` adds to a report that is grouped by payee."""

_AGREEMENTS = "agreement, lease, contract, agmt, agr, lse, licence, license, easement"
_AGREEMENT_ID = _each(_AGREEMENTS, "id, no, ref, reference, code, ")
_AGREEMENT_ID_HINT = r"\b(agreement|lease|contract|agmt)\b.*\b(id|no|ref|code)$"
_OWN_ID = f"{_AGREEMENT_ID}, file no, our ref, id, ref, reference, ref no, no, code, vertrag"
_CURRENCY = Column(
    "currency",
    "currency code, payment currency, transaction currency, document currency, doc currency, curr, "
    "ccy, crcy, cur, lcurr, local currency, wahrung, devise, moneda",
    "currency",
)
_TRACT = Column("tract", "tracts, tract no, tract id, parcel, parcel no, parcel id")
_ENDS = (
    "end date, valid to, valid until, date to, to date, until, end, ends, to, through, thru, "
    "expiration date, expiry date, expiration, expiry, expires, expires on, exp date, enddatum, "
    "effective end date"
)
_STARTS = (
    "effective start date, start date, valid from, date from, from date, begin date, start, "
    "starts, from, beginn"
)
_SUMS = (
    "annual rental, annual rent, annual payment, delay rental, rental amount, rent amount, "
    "payment amount, rental, rent, fee, amount, "
    + _each("flat, fixed, lump, total, annual", "rental, rent, fee, sum, amount")
)

REGISTER = Schema(
    "register",
    (
        Column("agreement id", _OWN_ID, _AGREEMENT_ID_HINT, required=True),
        Column(
            "counterparty",
            "current lessor, current owner, "
            + _each("counterparty, lessor, landowner, landlord, grantor, licensor, owner", "name, ")
            + ", lessors, mineral owner, surface owner, payee, payee name, vendor name, vendor, "
            "supplier name, supplier, business partner, contract partner, partner, party, "
            "party name, contact, contact name, name",
            "lessor|owner|landlord|grantor|party|payee",
            required=True,
        ),
        Column(
            "effective date",
            "effective, eff date, date effective, effective from, commencement date, commencement, "
            f"commences, commenced, term start, lease start, contract start, {_STARTS}, "
            "lease date, agreement date, contract date, date of lease, dated, date",
            r"effective|\beff\b|commenc|start|begin|inception",
            required=True,
        ),
        Column(
            "term ends",
            f"term end, term end date, end of term, lease end, effective to, {_ENDS}",
            r"expir|\bexp\b|\bend(s|ing)?\b|terminat|\buntil\b|maturity",
        ),
        Column(
            "payment basis",
            "basis, " + _each("rental, rent, rate, price, payment, fee, charge", "basis, type"),
            r"basis|\bcalc",
        ),
        Column(
            "payment rate",
            f"rate, rental rate, rent rate, unit rate, annual rate, acreage rate, per acre, "
            f"rate per acre, unit price, price, {_SUMS}",
            r"\b(rate|rent|rental|fee|price|amount)\b(?!.*\b(due|date|day|paid)\b)",
            required=True,
            telling=r"((annual|delay|rental|rent|rate|price|fee) )+"
            r"(per (net |mineral )*(acre|ac|nma|hectare|ha|unit)|(net )?acre)",
        ),
        Column("flat sum", _SUMS),
        Column(
            "quantity",
            "qty, net acres, net mineral acres, nma, net acreage, rental acres, acres, acreage, "
            "hectares, ha, area, units, no of units, size, gross acres, menge",
            r"acre|\bac\b|hectare|quantit|\bqty\b|\barea\b|\bunits\b",
            telling=r"((co|company|total|lease) )?net (mineral )?ac(res|reage)?|ac(res|reage)? net",
        ),
        Column("grace period", "grace, grace days, days of grace, cure period", r"grace|\bcure\b"),
        Column(
            "condition clause",
            "clause, clauses, condition, conditions, provisions, special provisions, special terms",
            r"clause|condition|provision|^(lease )?terms$",
        ),
        Column(
            "register note",
            "note, notes, register notes, remark, remarks, comment, comments, memo",
            r"\bnotes?\b|remark|comment|^description$",
        ),
        _TRACT,
        Column(
            "non-business days",
            "holidays, non working days, closed days, days closed, bank holidays",
            "non ?(business|working|bank)|holiday|closed",
        ),
        Column("frequency", "payment frequency, rent frequency, rental frequency", "frequency"),
        _CURRENCY,
    ),
)

EVENTS = Schema(
    "events",
    (
        Column("agreement id", _OWN_ID, _AGREEMENT_ID_HINT, required=True),
        Column(
            "kind",
            "event kind, event type, type of event, type, event, category, change type, change, "
            "action, activity, nature, what happened, document type, instrument type",
            r"\b(type|kind|category)\b",
            required=True,
        ),
        Column(
            "effective",
            "effective date, eff date, date effective, effective from, in force from, "
            f"{_STARTS}, event date, date",
            r"effect|\beff\b|start|begin|\bfrom\b",
            required=True,
        ),
        Column(
            "in force to",
            f"in force until, effective to, effective until, {_ENDS}",
            r"expir|\bend(s|ing|ed)?\b|until|\bto\b|through|thru|lifted",
        ),
        Column(
            "description",
            "event description, details, detail, desc, particulars, summary, narrative, text, "
            "notes, note, remarks, comments, comment, memo",
            "descr|detail|summary|note|remark|comment",
            required=True,
        ),
        Column(
            "instrument",
            "instrument no, document, document no, doc no, doc, recorded as, recording, reference",
            r"instrument|\bdoc|deed|book|record(?!.*\b(date|on|by)\b)",
        ),
    ),
)

LEDGER = Schema(
    "ledger",
    (
        Column(
            "date",
            _each("payment, pmt, check, paid", "date")
            + ", date paid, paid on, date, "
            + _each("issue, transaction, txn, trans, tran", "date")
            + ", date issued, doc date, document date, posting date, "
            "pstng date, post date, booking date, entry date, gl date, value date, datum, "
            "belegdatum, buchungsdatum, fecha",
            r"^(?!.*\b(due|clear|cleared|void|invoice|bill)\b).*\b(date|dt)\b",
            required=True,
        ),
        Column(
            "amount",
            "amount paid, paid amount, amount, "
            + _each("payment, pmt, check, transaction", "amount")
            + ", amount in doc curr, amount in local cur, amount in local currency, "
            "gross amount, gross, total amount, total, net amount, original amount, net, value, "
            "sum, paid, betrag, montant, importe",
            r"^(?!.*\b(tax|vat|cleared|discount|due|open|debit|credit)\b).*\bamount\b",
            required=True,
        ),
        Column(
            "reference",
            "memo, memo description, payment reference, description, payment description, details, "
            "text, item text, narrative, narration, particulars, purpose, remittance, "
            "remittance information, remittance advice, note, notes, remarks, comment, comments, "
            "ref, ref no, reference no, assignment, for, what for, "
            "verwendungszweck, buchungstext, libelle",
            r"memo|descr|narrat|remit|detail|\btext\b|\bref(erence)?\b|purpose",
            required=True,
        ),
        Column(
            "payee",
            _each("payee, vendor, supplier, paid to, beneficiary, creditor, recipient", "name")
            + ", name, name 1, paid to, pay to, pay to name, pay to the order of, vendor, "
            "supplier, supplier or party, beneficiary, recipient, creditor, counterparty, lessor, "
            "landowner, contact, contact name, trading partner, party, entity, to, empfanger, "
            + GROUP_HEADING,
            r"payee|vendor|supplier|beneficiar|recipient|\b(paid|pay|payable) to\b",
            required=True,
        ),
        Column(
            "instrument",
            _each("check, chk, ck, payment, document, doc, transaction, trans, voucher", "no")
            + ", check, num, no, document, payment id, transaction id, belegnummer",
            r"^check\b.* no$",
        ),
        Column(
            "status",
            "payment status, check status, clearing status, cleared status, bank status, "
            "reconciliation status, state, stat, sts",
            "status",
        ),
        Column(
            "cleared",
            "clr, reconciled, is reconciled, bank rec, rec, r, c, √, ✓, cleared date, "
            "date cleared, clear date, cleared on, reconciled date, date reconciled",
            r"^(?!.*\b(amount|balance|by|doc\w*)\b).*\b(cleared|reconciled|cashed|presented)\b",
        ),
        Column(
            "void",
            "voided, is void, void date, voided date, date voided, voided on, reversed, "
            "cancelled, canceled",
            r"^void(ed)? (y n|flag|ind)",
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
        Column("side", "debit credit, credit debit, dr cr, cr dr, d c, c d, debit credit ind, s h"),
        Column(
            "type",
            "transaction type, txn type, tran type, trans type, document type, doc type, source",
        ),
        Column("agreement id", _AGREEMENT_ID, _AGREEMENT_ID_HINT),
        _TRACT,
        _CURRENCY,
    ),
)

SCHEMAS = (REGISTER, EVENTS, LEDGER)
