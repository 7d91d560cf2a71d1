"""Reports laid out for the eye: headings on two rows, and payees that head their groups."""

import re
from itertools import zip_longest

from rentaldue.desk.sheets.columns import Schema
from rentaldue.desk.sheets.grid import Rows
from rentaldue.desk.sheets.headings import is_known
from rentaldue.desk.sheets.table import names_a_total

GROUP_HEADING = "Name above"
"""Of the column that is added to a grouped report. It is the payee's last synonym."""

_TITLE_ROWS = 10
_BY_PAYEE = re.compile(r"\bby (vendor|supplier|payee)\b", re.IGNORECASE)


def stacked(schema: Schema, upper: list[str], lower: list[str]) -> list[str]:
    """Two rows as one of headings, or none if they cannot be. A merged cell spans blanks."""
    if min(sum(map(bool, upper)), sum(map(bool, lower))) < 2 or re.search(r"\d", "".join(lower)):
        return []
    headings, span = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        span = above or span
        both = f"{span} {below}".strip() if below else above
        stands_alone = is_known(schema, below) and not is_known(schema, both)
        headings.append(below if stands_alone else both)
    return headings


def with_group_names(rows: Rows) -> Rows:
    """A report titled "by Vendor" names each payee once, above its rows. This adds a column."""
    grouped = False
    for number, cells in rows:
        if grouped and sum(map(bool, cells)) > 2:
            yield number, [GROUP_HEADING, *cells]
            yield from _under_their_names(rows)
            return
        if number <= _TITLE_ROWS and sum(map(bool, cells)) == 1:
            grouped = grouped or bool(_BY_PAYEE.search("".join(cells)))
        yield number, cells


def _under_their_names(rows: Rows) -> Rows:
    name = ""
    for number, cells in rows:
        filled = [cell for cell in cells if cell]
        if len(filled) == 1:
            name = filled[0]
        in_group = len(filled) > 1 and not names_a_total(filled[0])
        yield number, [name if in_group else "", *cells]
