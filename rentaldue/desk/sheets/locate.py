"""Finding the one table in a file: its sheet, its separator, its heading row and its rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rentaldue.desk.sheets.columns import SCHEMAS, Schema
from rentaldue.desk.sheets.grid import Grid, read_grids
from rentaldue.desk.sheets.headings import Places, missing_columns, place_columns
from rentaldue.desk.sheets.mapping import Dialect
from rentaldue.desk.sheets.table import Record, Table
from rentaldue.errors import InputError

MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
MAX_TITLE_ROWS = 50


class _HeadingRow(NamedTuple):
    grid: Grid
    number: int
    headings: list[str]
    places: Places
    rivals: Places
    missing: list[str]

    @property
    def merit(self) -> tuple[int, int]:
        return -len(self.missing), len(self.places)


def read_table(path: Path, schema: Schema, dialect: Dialect) -> Table:
    grids = _chosen_sheets(path, read_grids(path), dialect.sheet)
    rows = [row for grid in grids if (row := _heading_row(grid, schema, dialect.columns))]
    if not rows:
        raise InputError("has no row of headings", "Export it again, with headings.", str(path))
    rivals = [row for row in rows if not _suits_another_table(row)] or rows
    best = max(rivals, key=lambda row: (not row.missing and not row.grid.hidden, row.merit))
    _require_clear_headings(path, schema, dialect, best)
    _require_one_sheet(path, schema, best, rivals)
    table = Table(schema, path, best.grid.sheet, best.headings, best.places, _records(path, best))
    _square_off(table)
    if others := [repr(row.grid.sheet) for row in rows if row.grid.sheet != table.sheet]:
        table.notes.append(f"Read the sheet {table.sheet!r}, and not {', '.join(others)}.")
    return table


def _suits_another_table(row: _HeadingRow) -> bool:
    """In a workbook that holds all three, a ledger's headings would pass for a register's."""
    found = (
        (schema, place_columns(schema, row.headings[:MAX_COLUMNS], {})[0]) for schema in SCHEMAS
    )
    return bool(row.grid.sheet) and any(
        len(places) > len(row.places) and not missing_columns(schema, places)
        for schema, places in found
    )


def _chosen_sheets(path: Path, grids: list[Grid], sheet: str | None) -> list[Grid]:
    chosen = [grid for grid in grids if sheet is None or grid.sheet in (sheet, "")]
    if sheet and not chosen:
        remedy = f"Its sheets are {_quoted(grid.sheet for grid in grids)}. Correct the mapping."
        raise InputError(f"has no sheet named {sheet!r}", remedy, str(path))
    return chosen


def _heading_row(
    grid: Grid, schema: Schema, named: Mapping[str, Sequence[str]]
) -> _HeadingRow | None:
    """The first row that has every required heading, or else the nearest to it."""
    best = None
    filled = ((number, cells) for number, cells in grid.rows() if any(cells))
    try:
        for number, cells in islice(filled, MAX_TITLE_ROWS):
            places, rivals = place_columns(schema, cells[:MAX_COLUMNS], named)
            row = _HeadingRow(grid, number, cells, places, rivals, missing_columns(schema, places))
            if not row.missing:
                return row
            if best is None or _nearness(row) > _nearness(best):
                best = row
    except InputError:
        if grid.sheet:  # text split at the wrong separator may seem to have a fault
            raise
    return best


def _nearness(row: _HeadingRow) -> tuple[int, int]:
    """Headings are the widest row without a figure in it, even when none of them is known."""
    filled = [cell for cell in row.headings if cell]
    has_figure = any(cell[0].isdigit() for cell in filled)
    return (0 if has_figure else len(filled)), len(row.places)


def _require_clear_headings(path: Path, schema: Schema, dialect: Dialect, row: _HeadingRow) -> None:
    place, found = f"{path} row {row.number}", _quoted(row.headings[:40])
    present = {heading.casefold() for heading in row.headings}
    for column, headings in dialect.columns.items():
        if absent := [heading for heading in headings if heading.casefold() not in present]:
            cause = f"the mapping gives {absent[0]!r} as the {column}, and there is no such heading"
            raise InputError(cause, f"The headings found are {found}. Correct the mapping.", place)
    if row.missing:
        cause = f"the {schema.name} needs a column for {_quoted(row.missing)}"
        remedy = f"The headings found are {found}.\n{naming_remedy(schema, row.missing)}"
        raise InputError(cause, remedy, place)
    for column, places in row.rivals.items():
        cause = f"the {column} could be any of {_quoted(row.headings[at] for at in places)}"
        raise InputError(cause, naming_remedy(schema, [column]), place)


def naming_remedy(schema: Schema, columns: Iterable[str]) -> str:
    lines = [f"  [{schema.name}.columns]", *(f'  "{name}" = "its heading"' for name in columns)]
    return "\n".join(["Rename the heading, or give --mapping a file that names it:", *lines])


def _require_one_sheet(
    path: Path, schema: Schema, best: _HeadingRow, rows: list[_HeadingRow]
) -> None:
    """Joining sheets would count a backup copy twice, and choosing one would drop the others."""
    fitting = [row for row in rows if not row.missing and row.grid.hidden == best.grid.hidden]
    if best.grid.sheet and len(fitting) > 1:
        names = _quoted(row.grid.sheet for row in fitting)
        remedy = (
            "Put the rows on one sheet, or give --mapping a file that names the one to read:\n"
            f'  [{schema.name}]\n  sheet = "{best.grid.sheet}"'
        )
        raise InputError(f"the {schema.name} could be any of the sheets {names}", remedy, str(path))


def _records(path: Path, heading: _HeadingRow) -> list[Record]:
    below = (Record(*row) for row in heading.grid.rows() if row[0] > heading.number and any(row[1]))
    if len(heading.headings) > MAX_COLUMNS:
        cause = f"is wider than the limit of {MAX_COLUMNS} columns"
        raise InputError(cause, "Delete the columns that are not needed.", str(path))
    records = list(islice(below, MAX_ROWS + 1))
    if len(records) > MAX_ROWS:
        cause = f"is longer than the limit of {MAX_ROWS:,} rows"
        raise InputError(cause, "Export a shorter period.", str(path))
    return records


def _square_off(table: Table) -> None:
    """Pad short rows. A row that is too long has had a value split, and its cells have shifted."""
    width = len(table.headings)
    usual = Counter(len(record.cells) for record in table.records).most_common(1)
    for record in table.records:
        if any(record.cells[width:]) or len(record.cells) > max(width, usual[0][0]):
            cause = f"this row has {len(record.cells)} cells, and the headings have {width}"
            remedy = "A value probably holds the separator. Put it in quotes, or export as .xlsx."
            raise table.fault(record, InputError(cause, remedy))
        record.cells[:] = (record.cells + [""] * width)[:width]


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names if name)
