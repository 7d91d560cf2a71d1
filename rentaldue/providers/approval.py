"""What a person agreed to at the terminal, carried to the flows that the command then calls.

It is not a flow parameter, so that the UI's form cannot stand in for that person.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rentaldue.providers.setup import Setup

_APPROVED: ContextVar[Setup | None] = ContextVar("approved", default=None)


@contextmanager
def approving(setup: Setup) -> Iterator[None]:
    token = _APPROVED.set(setup)
    try:
        yield
    finally:
        _APPROVED.reset(token)


def approved() -> Setup | None:
    return _APPROVED.get()
