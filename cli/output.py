"""Results go to standard output and messages to standard error, always as inert text."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from cyclopts import Parameter

from rentaldue.records.text import printable

AsJson = Annotated[bool, Parameter(name="--json", help="Write JSON lines to standard output.")]

PIPED_WIDTH = 200


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(text: str = "") -> None:
    print(printable(text))


def show_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A heading that starts with `>` is a column of figures, aligned to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), pad_edge=False, show_edge=False)
    for heading in headings:
        figures = heading.startswith(">")
        table.add_column(
            Text(heading.lstrip(">")), justify="right" if figures else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)
