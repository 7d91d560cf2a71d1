"""A table that has been found in a file, while its cells are still text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar

from rentaldue.errors import InputError
from rentaldue.sources.rows import Cell, Dialect, RowT, SetAside, Table
from rentaldue.sources.tables.headings import (
    NOT_KNOWN,
    NOTHING,
    Places,
    all_words_of,
    place_columns,
)
from rentaldue.sources.tables.vocabulary import IGNORED, Schema

T = TypeVar("T")

CELLS_SAMPLED = 300
BALANCE = (
    r"(opening|closing|beginning|ending|starting|previous) balance( as (of|at) .*)?"
    r"|balance (b/?f|c/?f|(\w+ )?forward)"
)

_TOTAL = re.compile(
    r"\*+( |$)|\W*((grand|report|sub|net)\W?)?(totals?|sum|summe|gesamt)\b|.* totals?:?$"
    rf"|{BALANCE}|net movement",
    re.IGNORECASE,
)
_NO_DIGITS = str.maketrans("", "", "0123456789() ")


class Record(NamedTuple):
    number: int
    cells: list[str]
    sheet: str = ""
    """Only in a table that runs over several."""

    @property
    def text(self) -> str:
        return " | ".join(cell for cell in self.cells if cell)

    @property
    def says_total(self) -> bool:
        return any(map(names_a_total, self.cells))


@dataclass(slots=True)
class TextTable:
    schema: Schema
    path: Path
    given: Dialect
    """What the user said about it."""
    sheet: str
    titles: list[list[str]]
    """The filled rows above the headings."""
    headings: list[str]
    places: Places
    records: list[Record] = field(default_factory=list)
    """The filled rows below the headings, each as wide as they are."""
    misshapen: list[tuple[Record, str]] = field(default_factory=list)
    """Rows whose cells cannot be put under the headings, each with the reason."""
    doubtful: list[int] = field(default_factory=list)
    only_doubtful: dict[int, set[str]] = field(default_factory=dict)
    """For a doubtful column that is mostly harmless, the cells that are not."""
    passed_over: set[int] = field(default_factory=set)
    """Headings that lost a column to the mapping. As without one, no other column takes them."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _aside: list[tuple[Record, SetAside]] = field(default_factory=list)
    _samples: dict[int, list[str]] = field(default_factory=dict)
    _page_heading: set[str] = field(default_factory=set)

    def cell(self, record: Record, column: str) -> str:
        if not (places := self.places.get(column)):
            return ""
        if len(places) == 1:
            return record.cells[places[0]]
        return "; ".join(dict.fromkeys(filter(None, (record.cells[at] for at in places))))

    def column(self, column: str, records: Sequence[Record]) -> list[str]:
        """`cell` for many rows at once."""
        places = self.places.get(column, [])
        if len(places) == 1:
            at = places[0]
            return [record.cells[at] for record in records]
        return each(_joined, cells_at(places, records))

    def filled(self, record: Record, column: str) -> list[Cell]:
        """The row's cells of that column that say something, each with its heading."""
        cells = ((self.headings[at], record.cells[at]) for at in self.places.get(column, ()))
        return [
            Cell(head, text, column)
            for head, text in cells
            if NOT_KNOWN.fullmatch(text) or not NOTHING.fullmatch(text)
        ]

    def spare(self, record: Record) -> tuple[Cell, ...]:
        """The row's cells in unused columns that may bear on it."""
        cells = {at: record.cells[at] for at in sorted(self.doubtful)}
        return tuple(
            Cell(self.headings[at], text)
            for at, text in cells.items()
            if not NOTHING.fullmatch(text) and text in self.only_doubtful.get(at, {text})
        )

    def distinct(self, at: int) -> list[str]:
        """The different cells under one heading, from the top."""
        if at not in self._samples:
            self._samples[at] = list(dict.fromkeys([record.cells[at] for record in self.records]))
        return self._samples[at]

    def sample(self, at: int) -> list[str]:
        """Some of those that say something, spread from top to bottom."""
        cells = self.distinct(at)
        cells = cells[:: len(cells) // CELLS_SAMPLED + 1]
        return [one for one in cells if not NOTHING.fullmatch(one) and one != self.headings[at]]

    def mostly(self, at: int, test: Callable[[str], object]) -> bool:
        return share(map(test, self.sample(at))) > 0.5

    def heading(self, column: str) -> str:
        return " + ".join(self.headings[at] for at in self.places.get(column, ()))

    def words(self, at: int) -> str:
        return all_words_of(self.headings[at])

    def is_guessed(self, column: str) -> bool:
        return column not in self.given.columns

    def unused(self) -> list[int]:
        used = self.passed_over.union(*self.places.values())
        return [at for at, heading in enumerate(self.headings) if heading and at not in used]

    def next_best(self, column: str) -> list[int]:
        """Where the column would be, had it to be among the unused headings."""
        unused = set(self.unused())
        others = [heading if at in unused else "" for at, heading in enumerate(self.headings)]
        alone = tuple(one for one in self.schema.columns if one.name == column)
        return place_columns(replace(self.schema, columns=alone), others, {}).get(column, [])

    def claim(self, column: str, places: list[int]) -> None:
        """A column that loses its heading to this one takes its next best, as under a mapping."""
        losers = [name for name, held in self.places.items() if name != column and held == places]
        self.places[column] = places
        for name in losers:
            del self.places[name]
            if self.is_guessed(name) and (others := self.next_best(name)):
                self.places[name] = others

    def require_cells(self, column: str, test: Callable[[str], object]) -> None:
        """Moves a guessed column whose cells fail the test to the next heading whose cells pass."""
        if not self.is_guessed(column):
            return
        candidates, failed = self.places.pop(column, []), []
        while candidates and not any(self.mostly(at, test) for at in candidates):
            failed += candidates
            self.places[column] = failed
            candidates = self.next_best(column)
        self.places.pop(column, None)
        if candidates:
            self.places[column] = [at for at in candidates if self.mostly(at, test)]

    def choose_among_rivals(self, *telling: str) -> None:
        """Keeps the fullest of the headings that fit a column equally well.

        For the `telling` columns the choice could change a verdict, so a loser becomes doubtful.
        """
        self.passed_over.clear()
        for column in self.schema.columns:
            rivals = self.places.get(column.name, [])
            if len(rivals) < 2 or column.joined or not self.is_guessed(column.name):
                continue
            cells = {at: [record.cells[at] for record in self.records] for at in rivals}
            best = min(rivals, key=lambda at: (cells[at].count(""), "(" in self.headings[at]))
            self.places[column.name] = [best]
            if column.name in telling:
                self.doubtful += [
                    at for at in rivals if any(cells[at]) and cells[at] != cells[best]
                ]

    def sources(self, records: Iterable[Record]) -> list[str]:
        name = self.path.name
        return [
            f"{name} sheet {sheet} row {number}" if sheet else f"{name} row {number}"
            for number, _, sheet in records
        ]

    def source(self, record: Record) -> str:
        return self.sources([record])[0]

    def put_aside(
        self,
        record: Record,
        reason: str,
        unusable: bool = False,
        cents: int | None = None,
        currency: str | None = None,
        day: date | None = None,
    ) -> None:
        row = SetAside(self.source(record), reason, record.text, cents, currency, day, unusable)
        self._aside.append((record, row))

    def repeats_headings(self, record: Record) -> bool:
        """Whether it is a title or the headings, printed again on a later page."""
        if not self._page_heading:
            self._page_heading = {_outline(cells) for cells in (*self.titles, self.headings)} - {""}
        return _outline(record.cells) in self._page_heading

    def refusal(self, cause: str, *columns: str) -> InputError:
        """For a table in which these columns were not found."""
        found = f"The headings found are {quoted(self.headings[:40])}."
        lines = [
            f"  [{self.schema.name}.columns]",
            *(f'  "{one}" = "its heading"' for one in columns),
        ]
        remedy = "\n".join(
            [found, "Rename the heading, or give --mapping a file that names it:", *lines]
        )
        return InputError(cause, remedy, str(self.path))

    def finished(self, rows: Iterable[RowT], settled: Dialect) -> Table[RowT]:
        """`settled` holds the conventions, and the columns are added here."""
        columns = {
            name: tuple(self.headings[at] for at in self.places.get(name, ()))
            for name in (*(column.name for column in self.schema.columns), IGNORED)
            if self.places.get(name) or name in self.given.columns
        }
        unused = sorted({*self.unused(), *self.places.get(IGNORED, ())})
        self._aside.sort(key=lambda pair: (pair[0].sheet, pair[0].number))
        return Table(
            name=self.path.name,
            headings=tuple(str(heading) for heading in self.headings if heading),
            dialect=replace(settled, sheet=self.sheet or None, columns=columns),
            rows=tuple(rows),
            set_aside=tuple(row for _, row in self._aside),
            unused=tuple(str(self.headings[at]) for at in unused),
            doubtful=tuple(str(self.headings[at]) for at in sorted(set(self.doubtful))),
            notes=tuple(self.notes),
            warnings=tuple(self.warnings),
        )


def each(convert: Callable[..., T], cells: Sequence[object]) -> list[T]:
    """Converts a column. A ledger repeats its cells, so each different one is converted once."""
    converted = {cell: convert(cell) for cell in dict.fromkeys(cells)}
    return [converted[cell] for cell in cells]


def cells_at(places: Sequence[int], records: Sequence[Record]) -> list[tuple[str, ...]]:
    """Each row's cells at these places."""
    if not places:
        return [()] * len(records)
    return list(zip(*([record.cells[at] for record in records] for at in places), strict=True))


def share(tests: Iterable[object]) -> float:
    """The part of them that pass, or 0 if there are none."""
    counts = Counter(map(bool, tests))
    return counts[True] / (counts.total() or 1)


def names_a_total(cell: str) -> bool:
    return bool(_TOTAL.match(cell[:200]))


def quoted(names: Iterable[str]) -> str:
    return ", ".join(repr(str(name[:60])) for name in names if name)


def _joined(cells: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, cells)))


def _outline(cells: Iterable[str]) -> str:
    """What stays the same in a page's heading from one page to the next."""
    return "".join(cells).translate(_NO_DIGITS)
