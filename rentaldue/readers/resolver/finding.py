"""What each small reader returns: yes, no or unsure, with its evidence."""

from dataclasses import dataclass
from enum import Enum, auto


class Holds(Enum):
    YES = auto()
    NO = auto()
    UNSURE = auto()


class Reason(Enum):
    """The reasons that a flag depends on."""

    OTHER = auto()
    UNTIED = auto()
    """Nothing ties the reference to this agreement or to anyone else."""
    UNDATED = auto()
    """The reference names no anniversary, so the line's date decides."""
    CONFLICT = auto()
    PENDING = auto()
    CURRENCY = auto()
    AGENT = auto()
    UNCOVERED = auto()
    """The clause was not found to provide for the event."""
    DOUBTFUL = auto()
    """The event is in force, but is partial or has come to nothing."""


@dataclass(frozen=True, slots=True)
class Finding:
    holds: Holds
    detail: str = ""
    reason: Reason = Reason.OTHER


def yes(detail: str = "", reason: Reason = Reason.OTHER) -> Finding:
    return Finding(Holds.YES, detail, reason)


def no(detail: str, reason: Reason = Reason.OTHER) -> Finding:
    return Finding(Holds.NO, detail, reason)


def unsure(detail: str, reason: Reason = Reason.OTHER) -> Finding:
    return Finding(Holds.UNSURE, detail, reason)
