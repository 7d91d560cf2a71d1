"""What an export's type, status and tick columns say about a row."""

import re

from rentaldue.desk.ledger_line import LedgerLine
from rentaldue.desk.sheets.headings import words_of
from rentaldue.desk.sheets.table import Record, Table

_YES = re.compile(r"[√✓✔☑✅*xcryt1]\ufe0f?|yes|true", re.IGNORECASE)
_NO = re.compile(r"[-nf0☐]?|no|false|null", re.IGNORECASE)
_UNDONE = re.compile(r"\b(void|revers|cancel|delet|stop|return|bounce|reject|spoil|nsf)", re.I)
_SAYS_CLEARED = re.compile(r"clear|reconcil", re.IGNORECASE)
_VOID_MEMO = re.compile(r"\W*void(ed)?\b", re.IGNORECASE)
_STATUS_WORD = re.compile(r"cleared|reconciled|void(ed)?|returned|pending|outstanding", re.I)

NOT_A_PAYMENT = re.compile(
    r"((vendor|supplier|purchase|payable|sales|receivable) )?(bill|invoice|credit (note|memo))"
    r"|(vendor|bill) credit|purchase order|estimate|accrual|kr|re|kg|pi|pc|si",
    re.IGNORECASE,
)
"""Transaction types that record a debt and move no money. The codes are SAP's and Sage's."""
MONEY_IN = re.compile(
    r"deposit|((vendor|supplier|bank) )?(refund|receipt)|receive money|pr|br|sr", re.IGNORECASE
)
GOES_BACK = re.compile(
    r"\b(revers|rev\b|rvsl|refund|void|cancel|delet|return|charge\W?back|bounce|nsf|stop|storno)",
    re.IGNORECASE,
)
"""Wording on a row that may undo a payment, and so may carry either sign."""


def may_reverse(line: LedgerLine) -> bool:
    return line.cents < 0 or bool(GOES_BACK.search(f"{line.reference} {line.status}"))


def has_status(table: Table) -> bool:
    return bool(table.places.keys() & {"status", "cleared"})


def adopt_unnamed_status(table: Table) -> None:
    """Overlooking a status column would count returned cheques, so its values may give it away."""
    if "status" in table.places:
        return
    for at in table.unused():
        values = set(table.values(at))
        says_paid = words_of(table.headings[at]) in ("paid", "paid y n") and values
        ticked = says_paid and all(_YES.fullmatch(one) or _NO.fullmatch(one) for one in values)
        if ticked or any(map(_STATUS_WORD.fullmatch, values)):
            table.places["status"] = [at]
            return


def status_of(table: Table, record: Record, cents: int) -> str:
    """Ticks and blanks become words. Words stay as they are, for the reader to judge."""
    status, mark, kind = (table.cell(record, name) for name in ("status", "cleared", "type"))
    voided_in_place = not cents and _VOID_MEMO.match(table.cell(record, "reference"))
    if voided_in_place or status in ("V", "v") or not _NO.fullmatch(table.cell(record, "void")):
        return "void"
    if undone := next((text for text in (status, mark, kind) if _UNDONE.search(text)), None):
        return undone
    if "cleared" in table.places and not _SAYS_CLEARED.search(status):
        cleared = "cleared" if re.search(r"\d\d", mark) else _in_words(mark)  # a date is a tick
        return f"{status}; {cleared}" if status else cleared
    return _in_words(status) if has_status(table) else "cleared"


def _in_words(mark: str) -> str:
    return "cleared" if _YES.fullmatch(mark) else "pending" if _NO.fullmatch(mark) else mark
