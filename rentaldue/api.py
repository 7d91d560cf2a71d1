"""The public Python API."""

from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

from rentaldue.desk.findings import examine_paths
from rentaldue.desk.reconciliation import reconcile

__all__ = ["review"]


def review(*paths: str | PathLike[str], as_of: date | None = None) -> list[dict[str, Any]]:
    """One row for each obligation file, as `review --json` prints it.

    A file that cannot be read gives `{"path", "error"}`, and the others are still answered.
    """
    return reconcile(examine_paths(map(Path, paths)), as_of).to_json()
