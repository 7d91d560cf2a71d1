"""The register note: which marks and names it gives this agreement, and which it gives away."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from rentaldue.readers.resolver.instructions import sentences
from rentaldue.readers.resolver.marks import (
    MARK,
    UNNAMED,
    Codes,
    digits_of,
    find_marks,
    is_place,
    kind_of,
)
from rentaldue.readers.resolver.names import PARTY, Name
from rentaldue.readers.wording.lexicon import Lexicon
from rentaldue.readers.wording.tokens import (
    UNKNOWN,
    Token,
    Tokens,
    at,
    joined,
    split,
    tags,
    tokenise,
    without,
)

NAME = "name"
WORDS = Lexicon("note.standing", "note.change", "common.grammar", "note.chatter", typos=True)

_PLAINLY_OURS = frozenset({"ours", "own_id", "former"})
_TIES = _PLAINLY_OURS | {"called", "tie", "rename"}
_ASIDE = frozenset({"article", "plain", "chatter"})
_DEFINED_TERMS = Lexicon("note.defined")


class Standing(Enum):
    OURS = auto()
    ELSEWHERE = auto()
    """It belongs to another agreement."""
    EXCLUDED = auto()
    UNCLEAR = auto()


@dataclass(frozen=True, slots=True)
class Mention:
    standing: Standing
    within: Name | None = None
    """The name beside a place, as in "Tract 6 of the Sandreed unit"."""


@dataclass(slots=True)
class Note:
    own_id: str
    codes: Codes
    sentences: list[list[Token]]
    """Tagged, with each mark and each name as one token."""
    marks: dict[str, list[Mention]] = field(default_factory=lambda: defaultdict(list))
    names: dict[Name, set[Standing]] = field(default_factory=lambda: defaultdict(set))
    own_kinds: set[str] = field(default_factory=set)
    """The kinds of the marks that it gives this agreement."""
    tells_of_others: bool = False
    """Whether it says that there are neighbouring agreements."""

    def is_another_id(self, mark: str) -> bool:
        """Whether a mark has the shape of this agreement's id, and is not it."""
        ours, theirs = digits_of(self.own_id), digits_of(mark)
        same_shape = kind_of(mark) != UNNAMED or len(ours) == len(theirs)
        return kind_of(mark) == kind_of(self.own_id) and same_shape and ours != theirs


def read_note(tokens: Tokens, agreement_id: str) -> Note:
    id_tokens = tokenise(agreement_id)
    id_only = Codes([id_tokens])
    own_id = id_only.match(id_tokens, 0)[0] if id_tokens else ""
    parts = [find_marks(sentence, id_only) for sentence in sentences(tokens)]
    marks = [token for part in parts for token in part if token.tag == MARK]
    codes = [
        tokenise(mark.raw)
        for mark in marks
        if kind_of(mark.text) == mark.raw.lower()[: len(kind_of(mark.text))]
        and not is_place(mark.text)
        and kind_of(mark.text) != UNNAMED
    ]
    has_case = any(token.raw.istitle() for token in tokens) and any(t.raw.islower() for t in tokens)
    note = Note(own_id, Codes([*codes, id_tokens]), [_tagged(part, has_case) for part in parts])
    for sentence in note.sentences:
        _record(sentence, note)
    return note


def _tagged(sentence: Tokens, has_case: bool) -> list[Token]:
    """Tag the words, and make one token of each run of them that is a name."""
    words = WORDS.tag(sentence)
    naming = [_may_be_in_name(words, index, has_case) for index in range(len(words))]
    tagged: list[Token] = []
    start = 0
    while start < len(words):
        end = start + 1
        while naming[start] and end < len(words) and _continues_name(words, naming, end):
            end += 1
        run = words[start:end]
        is_name = naming[start] and (
            any(word.tag == UNKNOWN and word.text.isalpha() for word in run)
            or (len(run) > 1 and run[0].raw[0].isupper() and has_case)
            or at(words, start - 1).tag == "called"
            or '"' in run[0].gap
        )
        tagged += [joined(run).tagged(NAME)] if is_name else run
        start = end
    return tagged


def _may_be_in_name(words: Tokens, index: int, has_case: bool) -> bool:
    word, before, after = words[index], at(words, index - 1), at(words, index + 1)
    if not word.text[0].isalpha() or word.tag in (MARK, "date"):
        return False
    common = PARTY.class_of(word.text) in ("trade", "variant") or (
        PARTY.class_of(word.text) == "legal" and word.tag == UNKNOWN
    )
    if not has_case:
        return word.tag == UNKNOWN or common or word.text == "company"
    if word.raw.islower():
        introduced = "called" in (before.tag, before.tag == "article" and at(words, index - 2).tag)
        return (introduced or '"' in word.gap[-1:]) and word.tag in (UNKNOWN, "chatter")
    if word.tag == UNKNOWN or common:
        return True
    if word.raw.isupper() or " " in word.text or _DEFINED_TERMS.class_of(word.text) != UNKNOWN:
        return len(word.text) == 1 and after.raw[:1].isupper()
    if index:
        return word.tag != "article"
    # "Old Drift Ltd sold" opens with a name, and "Formerly Drift Ltd" does not.
    beside_a_name = after.raw[:1].isupper() and after.gap == " " and after.tag != MARK
    inflected = word.text.endswith(("ly", "ed", "s"))
    return beside_a_name and not inflected and word.tag in ("chatter", "former", "partly")


def _continues_name(words: Tokens, naming: list[bool], index: int) -> bool:
    word = words[index]
    if word.after_pause or '"' in word.gap:
        return word.gap == ", " and PARTY.class_of(word.text) == "legal" and naming[index]
    if word.text in ("&", "and", "of"):
        follows = index + 1 < len(words) and naming[index + 1]
        trade = PARTY.class_of(at(words, index + 1).text) == "trade"
        return follows and (word.text == "&" or trade)
    numbered = word.tag == "number" and len(word.text) < 3 and word.gap == " "
    lower_case_name = naming[index - 1] and words[index - 1].raw.islower()
    return naming[index] or numbered or (lower_case_name and word.tag in (UNKNOWN, "chatter"))


def _record(sentence: Tokens, note: Note) -> None:
    sentence = [_as_id(sentence, index, note) for index in range(len(sentence))]
    phrases = split(sentence, _starts_phrase)
    standings = [
        standing
        for phrase, standing in zip(phrases, _standings(phrases), strict=True)
        for _ in phrase
    ]
    note.tells_of_others |= Standing.ELSEWHERE in standings
    settings = dict(_settings(sentence))
    # "Tract 4 is ours; Tract 5 is used for the plant": a second tract must be plainly ours too.
    plainly = tags(sentence) & _PLAINLY_OURS or "also" in (t.text for t in sentence)
    taken = set() if plainly else set(note.own_kinds)
    for index, (token, standing) in enumerate(zip(sentence, standings, strict=True)):
        if token.tag == MARK:
            if standing is Standing.OURS and kind_of(token.text) in taken:
                standing = Standing.UNCLEAR
            elif standing is Standing.OURS:
                note.own_kinds.add(kind_of(token.text))
            within = Name.of([sentence[settings[index]]]) if index in settings else None
            note.marks[token.text].append(Mention(standing, within))
    for index in sorted(set(range(len(sentence))) - set(settings.values())):
        if sentence[index].tag == NAME and (name := Name.of([sentence[index]])).words:
            note.names[name].add(standings[index])


def _as_id(sentence: Tokens, index: int, note: Note) -> Token:
    """An agreement's id says whose the things beside it are, unless it is given as our old id."""
    token = sentence[index]
    if token.tag != MARK:
        return token
    if token.text == note.own_id:
        return token.tagged("own_id")
    before = tags(sentence[max(index - 4, 0) : index])
    renumbered = "former" in before and not before & {"not", "elsewhere", "excluded", MARK}
    return token.tagged("other_id") if note.is_another_id(token.text) and not renumbered else token


def _starts_phrase(previous: Token, token: Token) -> bool:
    turns = token.tag in ("contrast", "joiner") or token.text in _TURNS
    return turns or (token.after_pause and token.gap.strip() != ":")


_TURNS = frozenset({"except", "excluding", "less", "other than", "rather than", "save for"})


def _standings(phrases: list[list[Token]]) -> list[Standing]:
    """Whose each phrase's marks are. One that does not say takes that from its neighbours."""
    groups = _by_subject(phrases)
    stated = [_stated_with_remarks(group) for group in groups]
    for index in range(len(groups) - 1, 0, -1):  # "Tract 8 and Tract 9 are excluded"
        if stated[index - 1] is None and _continues_a_list(groups[index][0]):
            stated[index - 1] = stated[index]
    standings: list[Standing] = []
    carried = None
    for group, standing in zip(groups, stated, strict=True):
        carried = standing or carried
        standings += [carried or _unstated(group[0])] * len(group)
    return standings


def _by_subject(phrases: list[list[Token]]) -> list[list[list[Token]]]:
    """Each phrase that holds a mark or a name, with the remarks that follow it."""
    groups: list[list[list[Token]]] = []
    for phrase in phrases:
        if not groups or _has_subject(phrase):
            groups.append([])
        groups[-1].append(phrase)
    return groups


def _stated_with_remarks(group: list[list[Token]]) -> Standing | None:
    subject, *remarks = group
    standing = _stated(subject)
    for remark in filter(_is_about_the_subject, remarks):
        said = _stated(remark)
        if standing is None or (standing, said) == (Standing.EXCLUDED, Standing.ELSEWHERE):
            standing = said
        elif standing is Standing.OURS and said not in (None, standing):
            plainly_ours = tags(subject) & _PLAINLY_OURS
            if (
                not plainly_ours
                and said is Standing.ELSEWHERE
                and (len(remark) <= 4 or _points_back(remark))
            ):
                standing = said  # "B = south pit, a separate lease"
            elif _points_back(remark):
                standing = Standing.UNCLEAR
    return standing


def _has_subject(phrase: Tokens) -> bool:
    return bool(tags(phrase) & {MARK, NAME})


def _is_about_the_subject(remark: Tokens) -> bool:
    """False of "not to be confused with AGR-2"."""
    return not {"not", "other_id"} <= tags(remark)


def _points_back(remark: Tokens) -> bool:
    opening = {token.text for token in remark[:3]}
    bare = len(without(remark, *_ASIDE, "contrast", "joiner")) == len(remark) == 1
    return bare or bool(opening & {"which", "it", "now", "since", "later", "until", "?"})


def _continues_a_list(phrase: Tokens) -> bool:
    telling = without(phrase, *_ASIDE, "joiner", UNKNOWN)
    return phrase[0].tag == "joiner" and at(telling, 0).tag in (MARK, NAME)


def _stated(phrase: Tokens) -> Standing | None:
    said = tags(phrase)
    denied = "not" in said
    if "hedge" in said:
        return Standing.UNCLEAR
    if "other_id" in said:
        return Standing.UNCLEAR if "own_id" in said and not denied else Standing.ELSEWHERE
    if "elsewhere" in said and not _only_borders(phrase):
        return Standing.ELSEWHERE if not denied or _denies_ours(phrase) else None
    if {"same_owner", MARK} <= said and not said & _TIES:
        return Standing.ELSEWHERE
    if "excluded" in said:
        confused = any(token.text.startswith(("confus", "mis", "mix")) for token in phrase)
        return Standing.UNCLEAR if denied and not confused else Standing.EXCLUDED
    if denied:
        if _denies_ours(phrase):
            return Standing.EXCLUDED
        return Standing.UNCLEAR if _has_subject(phrase) and not said & {"sell", "buy"} else None
    return Standing.OURS if said & _TIES else None


def _only_borders(phrase: Tokens) -> bool:
    """True of "adjoins the county road", and not of "adjoins this lease"."""
    verbs = all(word.text in ("adjoins", "abuts") for word in phrase if word.tag == "elsewhere")
    return verbs and "ours" not in tags(phrase)


def _denies_ours(phrase: Tokens) -> bool:
    telling = without(phrase, *_ASIDE, "partly")
    return any(
        token.tag == "not" and at(telling, index + 1).tag in ("ours", "tie", "own_id", MARK, NAME)
        for index, token in enumerate(telling)
    ) or phrase[-1].text in ("not", "isnt", "arent")


def _unstated(phrase: Tokens) -> Standing:
    """A note that names a tract, and says nothing unfamiliar of it, is naming our own."""
    return Standing.UNCLEAR if tags(phrase) & {UNKNOWN, "sell", "undone"} else Standing.OURS


def _settings(sentence: Tokens) -> Iterator[tuple[int, int]]:
    """Each place that has a name beside it, with where that name stands."""
    for index, token in enumerate(sentence):
        if token.tag != MARK or not is_place(token.text):
            continue
        if at(sentence, index - 1).tag == NAME and token.gap in (" ", ", "):
            yield index, index - 1
            continue
        for near in range(index + 1, min(index + 8, len(sentence))):
            word = sentence[near]
            if word.tag == NAME and "(" not in word.gap and '"' not in word.gap:
                yield index, near
            if word.tag != MARK and word.text not in ("of", "in", "the", "at", "within"):
                break
