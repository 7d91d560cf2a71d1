"""One obligation's free text, made ready for the small readers."""

from rentaldue.readers.resolver.instructions import read_text
from rentaldue.readers.resolver.names import parties_in
from rentaldue.readers.resolver.note import read_note
from rentaldue.readers.resolver.payee import Payees
from rentaldue.readers.resolver.reference import Ties
from rentaldue.readers.resolver.succession import read_parties
from rentaldue.readers.wording.tokens import Token
from rentaldue.records.obligation import Event, Obligation, Payment

_FIELDS = {"register note": "note", "condition clause": "clause", "grace period": "grace"}


class File:
    def __init__(self, obligation: Obligation) -> None:
        self.obligation = obligation
        self.instruction_lines: set[int] = set()
        """The rows read so far that address the reader."""
        self.counterparty = parties_in(obligation.counterparty)
        self.note = read_note(self.words(obligation, "register note"), obligation.agreement_id)
        parties = read_parties(self.note, self.counterparty)
        self.ties = Ties(self.note, parties, self.counterparty[0], obligation.title)
        self.payees = Payees(parties)

    def words(self, entry: Obligation | Event | Payment, label: str) -> tuple[Token, ...]:
        """A row's tokens. Every reader gets them here, so none can be given an instruction."""
        text = read_text(getattr(entry, _FIELDS.get(label, label)), self.obligation.day_order)
        if text.addresses_reader:
            self.instruction_lines.add(entry.lines[label])
        return text.tokens
