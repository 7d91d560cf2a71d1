"""A live bar of files done, files failed and dollars spent, on standard error."""

from contextlib import AbstractContextManager, nullcontext

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rentaldue.providers.caller import Caller
from rentaldue.records.text import printable
from rentaldue.runs.cost import format_usd
from rentaldue.runs.costing import total_usd


class ProgressLine:
    def __init__(self, total: int) -> None:
        self._total, self._console = total, Console(stderr=True)

    def tell(self, message: str) -> None:
        """Print a line above the bar, from any thread."""
        self._console.print(Text(printable(message)), soft_wrap=True)

    def showing(self, caller: Caller) -> AbstractContextManager[object]:
        """The bar is drawn only on a terminal."""
        if not self._console.is_terminal:
            return nullcontext()
        earlier = len(caller.log.replies)
        return Live(
            console=self._console,
            get_renderable=lambda: self._bar(caller, earlier),
            refresh_per_second=2,
            transient=True,
        )

    def _bar(self, caller: Caller, earlier: int) -> Table:
        done, failed = len(caller.done), len(caller.failed)
        spent = format_usd(total_usd(reply.usd for reply in caller.log.replies[earlier:]))
        line = Table.grid(padding=(0, 1))
        line.add_row(
            ProgressBar(self._total, done + failed, width=30),
            f"{done} of {self._total} done, {failed} failed, {spent} spent",
        )
        return line
