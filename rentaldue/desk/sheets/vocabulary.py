"""Words that the headings of several columns share: lists of synonyms, and patterns."""


def each(subjects: str, endings: str) -> str:
    return ", ".join(f"{one} {end}" for end in endings.split(", ") for one in subjects.split(", "))


_AGREEMENTS = "agreement, lease, contract, license, easement, tenement, permit"
AGREEMENT_ID = each(_AGREEMENTS, "id, no, ref, reference, code, ")
ID = "(id|no|ref|reference|code|key)"
AGREEMENT_ID_HINT = rf"\b({_AGREEMENTS.replace(', ', '|')})\b.*\b{ID}$"
FORMER = r"\b(old|legacy|prior|previous|former|original|parent|master)\b"

CLERICAL = (
    r"\b(creat|updat|modified|enter|entry|record|filed|filing|sign|execut|approv|review|receiv|"
    r"export|load|logged|added|edit|notif|notice|next|due|anniv|last (paid|payment|change))|^date$"
)
"""Dates that say when the paperwork was done, or when money falls due."""
CONTACT = rf"\b({ID}|address|phone|email|city|state|zip|type|status|interest|share|bank|tin)\b"
ENDING = (
    r"expir|\bend(s|ing|ed)?\b|terminat|maturity|\b(until|through|ceas|laps|lifted|resum|finish)"
    r"|\bstop|runs? out|last day|cessation|reinstat|\bto( date)?$|^to\b"
)
STARTING = r"\bstart|\bbeg[iau]n|commenc|inception|\bfrom\b|\bsince\b|\bin force\b"
PER_UNIT = r"per (net |mineral )*(acre|ac|nma|hectare|ha|unit|rod|foot|mile)|(net )?acre"

ENDS = (
    "end date, valid to, valid until, date to, to date, until, end, ends, to, through, "
    "expiration date, expiry date, expiration, expiry, expires, expires on, enddatum, "
    "effective end date"
)
STARTS = (
    "effective start date, start date, valid from, date from, from date, begin date, start, "
    "starts, from, beginn"
)
SUMS = (
    "annual rental, annual rent, annual payment, delay rental, rental amount, rent amount, "
    "payment amount, rental, rent, fee, amount, "
    + each("flat, fixed, lump, total, annual", "rental, rent, fee, sum, amount")
)
