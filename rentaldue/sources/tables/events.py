"""The events table's rows, typed. What an event means is left to the reader of words."""

import re
from dataclasses import replace
from pathlib import Path

from rentaldue.reading.events import sort_of
from rentaldue.reading.shapes import shape_of
from rentaldue.sources.obligations.parser import event_kind
from rentaldue.sources.rows import Dialect, EventRow, Hints, Table, id_key
from rentaldue.sources.tables.conventions import Conventions, may_be_date, numbers_in, settle
from rentaldue.sources.tables.doubts import doubt_terms
from rentaldue.sources.tables.headings import all_words_of
from rentaldue.sources.tables.ids import issue_ids
from rentaldue.sources.tables.ledger_columns import Known
from rentaldue.sources.tables.locate import find_table, require_columns
from rentaldue.sources.tables.table import Record, TextTable, share
from rentaldue.sources.tables.terms import RowReader
from rentaldue.sources.tables.vocabulary import EVENTS
from rentaldue.standard.money import settle_mark
from rentaldue.standard.provisions import TermField

KIND_WORDS = 4

_DATES = ("effective", "in force to", "notice", "new end")
_FIGURES = ("new rate", "new quantity", "released quantity")
_TEXTS = ("kind", "description", "new payee", "new end", *_FIGURES)
_DONE = re.compile(r"closed|completed?|done|approved|executed|recorded|posted|final", re.IGNORECASE)
"""A status that only says the event has been dealt with."""
_SEVERAL_OWNERS = re.compile(r" and |[;%]|\d/\d")
_NOUNS = {
    "released": "release", "surrendered": "surrender", "suspended": "suspension",
    "amended": "amendment", "changed": "change", "acres": "acreage",
}  # fmt: skip


def read_events(path: Path, dialect: Dialect, hints: Hints) -> Table[EventRow]:
    table = find_table(path, EVENTS, dialect)
    _find_ids(table, Known(hints))
    _separate_stories(table)
    _adopt_unnamed_kinds(table)
    table.require_cells("notice", may_be_date)
    table.choose_among_rivals("effective", "in force to")
    require_columns(table)
    doubt_terms(table)
    table.doubtful = [
        at for at in table.doubtful if not all(map(_DONE.fullmatch, table.sample(at)))
    ]
    for record, reason in table.misshapen:
        table.put_aside(record, reason, unusable=True)
    records = [record for record in table.records if _is_event(table, record)]
    how = _conventions(table, records)
    rows = [_row(RowReader(table, how, record)) for record in records]
    ids = issue_ids("EVT", map(_content, rows))
    issued = (replace(row, id=issued) for row, issued in zip(rows, ids, strict=True))
    return table.finished(issued, how.as_dialect(dialect))


def _find_ids(table: TextTable, known: Known) -> None:
    """Whatever its heading, the column that holds the register's ids."""
    headed = table.places.get("agreement id", [])
    if not table.is_guessed("agreement id") or any(table.mostly(at, known.is_id) for at in headed):
        return
    spare = (*table.unused(), *table.places.get("instrument", ()))
    holding = [at for at in spare if table.mostly(at, known.is_id)]
    # Beside a heading for the ids, a column of small numbers may match them by chance.
    if len(holding) == 1 and not (headed and table.mostly(holding[0], str.isdigit)):
        table.claim("agreement id", holding)


def _separate_stories(table: TextTable) -> None:
    """A column headed What Happened may hold a kind, or the whole story."""
    kinds = table.places.get("kind", []) if table.is_guessed("kind") else []
    lengths = [len(cell.split()) for at in kinds[:1] for cell in table.sample(at)]
    is_told = share(length > KIND_WORDS + 1 for length in lengths) > 0.5
    is_told |= "description" not in table.places and max(lengths, default=0) > 2 * KIND_WORDS
    if is_told and table.is_guessed("description"):
        table.places["description"] = table.places.pop("kind") + table.places.get("description", [])


def _adopt_unnamed_kinds(table: TextTable) -> None:
    """Under any heading, the column whose few words name kinds of event."""

    def names_a_kind(cell: str) -> bool:
        return len(cell.split()) <= KIND_WORDS and sort_of(shape_of(_spelt_out(cell))) is not None

    if "kind" in table.places or not table.is_guessed("kind"):
        return
    documents = table.places.get("instrument", []) if table.is_guessed("instrument") else []
    if found := [at for at in (*table.unused(), *documents) if table.mostly(at, names_a_kind)]:
        table.claim("kind", found[:1])


def _is_event(table: TextTable, record: Record) -> bool:
    """Sets the row aside if it is none."""
    has_text = any(table.cell(record, column) for column in _TEXTS)
    dated = any(may_be_date(table.cell(record, column)) for column in _DATES)
    if not dated and table.repeats_headings(record):
        table.put_aside(record, "the headings again")
    elif not dated and (not has_text or sum(map(bool, record.cells)) < 2):
        table.put_aside(record, "a total row" if record.says_total else "a label")
    elif not table.cell(record, "agreement id"):
        table.put_aside(record, "the agreement id is blank", unusable=True)
    elif not has_text:
        table.put_aside(record, "nothing says what happened", unusable=True)
    else:
        return True
    return False


def _conventions(table: TextTable, records: list[Record]) -> Conventions:
    """Most of an event's figures are in its description, so those settle the mark too."""
    how = settle(table, _DATES, _FIGURES)
    descriptions = table.column("description", records)
    figures = (figure[0] for text in descriptions for figure in numbers_in(text))
    return replace(how, mark=settle_mark(figures) or how.mark)


def _row(row: RowReader) -> EventRow:
    effective = row.start("effective")
    until, notice = row.end("in force to", effective), row.start("notice")
    for cell in row.filled("new rate"):
        row.say(TermField.RATE, cell)
    for cell in row.filled("new quantity"):
        row.say(TermField.QUANTITY, cell)
    for cell in row.filled("released quantity"):
        row.say(TermField.NOTE, cell, f"released {cell.text} acres")
    for cell in row.filled("new payee"):
        if _SEVERAL_OWNERS.search(cell.text):
            row.say(TermField.NOTE, cell, f"assigned to {cell.text}")
        else:
            row.say(TermField.NEW_OWNER, cell)
    for cell in row.filled("new end"):
        row.say(TermField.NOTE, cell, f"term extended to {cell.text}")
    return EventRow(
        id="",
        source=row.table.source(row.record),
        agreement_id=row.text("agreement id"),
        kind=_spelt_out(row.text("kind")),
        description=row.how.plain_text(row.text("description")),
        effective=effective,
        until=until,
        notice=notice,
        instrument=row.text("instrument"),
        words=tuple(row.words),
        unread=tuple(row.unread),
        spare=row.table.spare(row.record),
    )


def _spelt_out(kind: str) -> str:
    """A system's code, such as QTY_AMENDMENT or RateAmendment, as words."""
    return all_words_of(kind) if re.fullmatch(r"\w+_\w+|([A-Z][a-z]+){2,}", kind) else kind


def _content(row: EventRow) -> str:
    """What an id is drawn from. A known kind counts as one however it is spelt."""
    words = [
        _NOUNS.get(word, word)
        for word in all_words_of(row.kind).split()
        if word not in ("of", "to", "in", "the", "lease", "agreement")
    ]
    kind = event_kind(" ".join(words)) or event_kind(" ".join(reversed(words))) or row.kind
    return f"{id_key(row.agreement_id)}\n{kind}\n{row.effective}\n{row.description}"
