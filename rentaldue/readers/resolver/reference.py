"""Test 1: whether a reference carries this agreement's id, or an alias that the note gives it."""

from collections import defaultdict
from collections.abc import Mapping

from rentaldue.readers.resolver.finding import Finding, Reason, no, unsure, yes
from rentaldue.readers.resolver.marks import MARK, UNNAMED, digits_of, is_place, kind_of
from rentaldue.readers.resolver.names import PARTY, Likeness, Name, compare, outline, shortens
from rentaldue.readers.resolver.note import NAME, Note, Standing
from rentaldue.readers.resolver.succession import Party, Role
from rentaldue.readers.wording.lexicon import Lexicon
from rentaldue.readers.wording.tokens import UNKNOWN, Token, Tokens, at, quote, tags, tokenise

REFERENCE = Lexicon("names.reference", "names.time", "common.grammar", exact=True)

_SURROUNDINGS = frozenset({"block", "section", "township", "range", "plan", "survey", "phase"})
"""Kinds of place that neighbouring agreements share."""
_DIGITS_THAT_TIE = 4
_MOST_COMPARED = 50


class Ties:
    """Whose a reference or an event is, by the marks and names in it."""

    def __init__(
        self, note: Note, parties: Mapping[Name, Party], counterparty: Name, title: str
    ) -> None:
        self._note = note
        self._shared = {*counterparty.words, *(token.text for token in tokenise(title))}
        """Words that the neighbours' references would carry too."""
        self._counterparty = counterparty
        self._own_marks = [note.own_id] + [
            mark
            for mark, mentions in note.marks.items()
            if any(mention.standing is Standing.OURS for mention in mentions)
        ]
        self._own_kinds = {kind_of(note.own_id), *note.own_kinds} - {UNNAMED}
        self._by_digits = {digits_of(mark): mark for mark in (*note.marks, note.own_id)} | {
            digits_of(token.raw).lstrip("0"): token.text
            for sentence in note.sentences
            for token in sentence
            if token.tag == MARK and token.text.count(" ") > 1
        }
        self._parties = {n for n, party in parties.items() if party.role in _PARTY_ROLES}
        self._names: dict[str, list[tuple[Name, Standing]]] = defaultdict(list)
        for name, standings in note.names.items():
            if compare(name, counterparty) < Likeness.SAME or name.words > counterparty.words:
                standing = Standing.OURS if name in self._parties else _agreed(standings)
                self._names[name.words[0][0]].append((name, standing))
        self._note_words = {
            outline(word)
            for sentence in note.sentences
            for token in sentence
            if token.tag in (UNKNOWN, NAME)
            for word in token.text.split()
            if len(word) > 3 and PARTY.class_of(word) == UNKNOWN
        }
        self._settings = {
            word
            for mentions in note.marks.values()
            for mention in mentions
            if mention.within
            for word in mention.within.words
        }

    def judge(self, reference: Tokens) -> Finding:
        """`reference` has its marks found and its words tagged."""
        by_standing = self.marks_by_standing(reference)
        ours, elsewhere = by_standing[Standing.OURS], by_standing[Standing.ELSEWHERE]
        if ours:
            return self._tied(reference, ours, elsewhere)
        name, standing = self.best_name(reference)
        rivals = by_standing[None] and [m for m in by_standing[None] if self._is_rival(m)]
        if elsewhere:
            detail = (
                f"its reference carries {quote(elsewhere[0].raw)}, which is another agreement's"
            )
            return no(detail)
        if excluded := by_standing[Standing.EXCLUDED]:
            detail = f"its reference carries {quote(excluded[0].raw)}, which the note excludes"
            return no(detail, Reason.UNTIED)
        if unclear := by_standing[Standing.UNCLEAR]:
            return unsure(f"it is not clear whether {quote(unclear[0].raw)} is this agreement's")
        if rivals:
            detail = f"its reference carries {quote(rivals[0].raw)}, which is not this agreement's"
            return no(detail, Reason.OTHER if self._note.tells_of_others else Reason.UNTIED)
        return self._by_name(reference, name, standing)

    def marks_by_standing(self, tokens: Tokens) -> dict[Standing | None, list[Token]]:
        found: dict[Standing | None, list[Token]] = defaultdict(list)
        for index, token in enumerate(tokens):
            if token.tag == MARK:
                standing = self._standing(token.text, tokens)
                denied = "not" in {near.text for near in tokens[max(index - 2, 0) : index]}
                if not denied or standing is Standing.OURS:
                    found[Standing.UNCLEAR if denied else standing].append(token)
        return found

    def best_name(self, tokens: Tokens) -> tuple[str, Standing | None]:
        """The note's name that the text carries most fully, and whose that name is."""
        spelt = (
            token for token in tokens if token.tag != MARK or token.text not in self._note.marks
        )
        words = [word for token in spelt for word in token.text.split()]
        scores: dict[tuple[bool, int], list[tuple[str, Standing]]] = defaultdict(list)
        for start, word in enumerate(words):
            for name, standing in self._names.get(word[0], [])[:_MOST_COMPARED]:
                carried, whole = self._carried(name, words[start : start + 12])
                if carried:
                    found = standing if whole else Standing.UNCLEAR
                    scores[whole, len(carried)].append((" ".join(carried), found))
        if not scores:
            return "", None
        best = scores[max(scores)]
        return best[0][0], _agreed({standing for _, standing in best})

    def is_strange(self, token: Token) -> bool:
        """Whether a word or mark points somewhere that the file does not know as ours."""
        if token.tag == MARK:
            return self._is_rival(token)
        known = self._shared | self._settings if len(self._settings) < 99 else self._shared
        plain = token.tag != UNKNOWN or len(token.text) < 4 or PARTY.class_of(token.text) != UNKNOWN
        return not plain and not any(shortens(token.text, word) for word in known)

    def _standing(self, mark: str, tokens: Tokens) -> Standing | None:
        note, digits = self._note, digits_of(mark)
        twin = self._by_digits.get(digits, "") if len(digits) > 2 else ""
        if mark != note.own_id and mark not in note.marks and twin:
            unnamed = UNNAMED in (kind_of(mark), kind_of(twin))
            relabelled = len(digits) > _DIGITS_THAT_TIE and (is_place(mark) or is_place(twin))
            if relabelled or (unnamed and (len(digits) >= _DIGITS_THAT_TIE or not is_place(mark))):
                mark = twin
            elif twin.startswith(mark) or mark.startswith(twin):
                return Standing.UNCLEAR
        if mark == note.own_id:
            return Standing.OURS
        if mark not in note.marks:
            return Standing.ELSEWHERE if note.is_another_id(mark) else None
        mentions = note.marks[mark][:_MOST_COMPARED]
        placed = [each for each in mentions if each.within and _has_name(tokens, each.within)]
        standing = _agreed({mention.standing for mention in placed or mentions})
        misplaced = not placed and all(mention.within for mention in mentions)
        if standing is Standing.OURS and misplaced and self._names_another_place(tokens):
            return Standing.UNCLEAR
        return standing

    def _names_another_place(self, tokens: Tokens) -> bool:
        return any(
            self.is_strange(token) and token.raw[0].isupper() and outline(token.text)
            for token in tokens[:40]
            if token.tag == UNKNOWN
        )

    def _is_rival(self, mark: Token) -> bool:
        """Whether the note gives this agreement a mark of the same kind with another label."""
        return kind_of(mark.text) in self._own_kinds and mark.text not in self._own_marks

    def _tied(self, reference: Tokens, ours: list[Token], elsewhere: list[Token]) -> Finding:
        only_places = all(is_place(mark.text) or kind_of(mark.text) == "dp" for mark in ours)
        kinds = {kind_of(mark.text) for mark in ours}
        others = [t for t in reference if t.tag == MARK and kind_of(t.text) not in kinds]
        if only_places and (rival := next((m for m in others if self._is_rival(m)), None)):
            if is_place(rival.text):
                return no(
                    f"its reference carries {quote(rival.raw)}, which is not this agreement's"
                )
            return unsure(f"its reference also carries {quote(rival.raw)}", Reason.CONFLICT)
        if kinds <= _SURROUNDINGS and any(map(_is_fine_place, self._own_kinds)):
            return unsure(
                f"its reference carries only {quote(ours[0].raw)}, which others may share"
            )
        if elsewhere:
            both = f"{quote(ours[0].raw)} and {quote(elsewhere[0].raw)}"
            return yes(f"its reference carries both {both}", Reason.CONFLICT)
        if _is_other_spending(reference):
            return unsure("its reference names this agreement, but seems to be for other spending")
        return yes()

    def _by_name(self, reference: Tokens, name: str, standing: Standing | None) -> Finding:
        if standing is Standing.ELSEWHERE:
            return no(f"its reference carries {quote(name)}, which is another agreement's")
        if standing is Standing.EXCLUDED:
            return no(
                f"its reference carries {quote(name)}, which the note excludes", Reason.UNTIED
            )
        if _is_other_spending(reference):
            return no("its reference is for other spending")
        if standing is Standing.OURS:
            return yes()
        echoes = (
            token.raw
            for token in reference
            if outline(token.text) in self._note_words and self.is_strange(token)
        )
        if echo := name or next(echoes, ""):
            return unsure(f"it is not clear whether the note gives this agreement {quote(echo)}")
        detail = "its reference carries neither this agreement's id nor an alias from the note"
        return no(detail, Reason.UNTIED)

    def _carried(self, name: Name, words: list[str]) -> tuple[list[str], bool]:
        """The words of the name that open `words`, and whether they are enough to be it."""
        words = [word for word in words if PARTY.class_of(word) != "legal" or word == words[0]]
        wanted = name.words
        carried: list[str] = []
        if len(wanted) > 1 and words[0].startswith(wanted[0] + wanted[1][:3]):
            words = [wanted[0], words[0][len(wanted[0]) :], *words[1:]]
        for full in wanted:
            written = words[len(carried)] if len(carried) < len(words) else ""
            if written and _abbreviates(written, full, first=not carried):
                carried.append(full)
            elif full in name.telling:
                break
        following = words[len(carried)] if len(carried) < len(words) else ""
        is_party = name in self._parties
        if set(carried) <= (set(self._counterparty.words) if is_party else set()):
            return [], False
        enough = set(name.telling) <= set(carried) or (
            is_party and REFERENCE.class_of(following or "rent") != UNKNOWN and len(carried[0]) > 4
        )
        if not enough and set(carried) <= self._shared:
            return [], False
        varied = PARTY.class_of(following) == "variant" and following != "s"
        return carried, enough and not varied


_PARTY_ROLES = (Role.HOLDER, Role.FORMER)


def _abbreviates(written: str, full: str, *, first: bool) -> bool:
    if written == full:
        return True
    ordinary = REFERENCE.class_of(written) != UNKNOWN and len(written) > 1
    return len(written) >= (3 if first else 1) and not ordinary and shortens(written, full)


def _has_name(tokens: Tokens, name: Name) -> bool:
    words = [token.text for token in tokens[:40] if token.tag != MARK]
    return all(any(shortens(word, full) for word in words) for full in name.telling)


def _agreed(standings: set[Standing]) -> Standing:
    """What several mentions come to. One that says nothing clear yields to one that does."""
    stated = standings - {Standing.UNCLEAR}
    if Standing.OURS in stated:
        return Standing.OURS if len(stated) == 1 else Standing.UNCLEAR
    return min(stated, key=lambda standing: standing.value, default=Standing.UNCLEAR)


def _is_fine_place(kind: str) -> bool:
    return is_place(kind) and kind not in _SURROUNDINGS


def _is_other_spending(reference: Tokens) -> bool:
    spent = any(
        token.tag == "spending" and at(reference, index - 1).tag != UNKNOWN
        for index, token in enumerate(reference)
    )
    return spent and not tags(reference) & {"rent", "anniversary"}
