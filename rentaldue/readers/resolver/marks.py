"""Marks: the ids, old numbers and labelled places by which a text points to an agreement.

A mark is one token. Its text is its kind, then its label: "tract 6", "agr 40011", "no 4471".
"""

import re
from collections.abc import Iterable, Iterator

from rentaldue.readers.wording.lexicon import Lexicon, table
from rentaldue.readers.wording.tokens import UNKNOWN, Token, Tokens, at, joined

MARK = "mark"
UNNAMED = "no"
"""The kind of a mark that is only a number."""

_PLACES = frozenset(table("names.place"))
_BEFORE_LABELS = Lexicon("names.beside", "names.place")
_ORDINARY = Lexicon("names.reference", "names.time", "common.grammar", exact=True)
_GLUE = frozenset({"", "-", "/", ".", "_"})
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_NUMERALS: dict[str, int] = table("common.numerals")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_RUN_IN = table("names.run_in")["ending"].split()
_LONGEST_PREFIX = 5
_LONGEST_RANGE = 100
_MOST_PARTS = 8


class Codes:
    """The codes that a file is known to use, found however they are spaced or run together."""

    def __init__(self, codes: Iterable[Tokens] = ()) -> None:
        self._texts = {_squashed(code): _code_text(code) for code in codes if code}
        self._starts = {squashed[0] for squashed in self._texts}
        self.prefixes = {kind_of(text) for text in self._texts.values()}

    def match(self, tokens: Tokens, start: int) -> tuple[str, int]:
        """The longest known code at `start` and where it ends, unless it is part of a longer."""
        best, squashed = ("", start), ""
        if at(tokens, start).text[:1] in self._starts:
            for end in range(start + 1, min(start + _MOST_PARTS, len(tokens)) + 1):
                squashed += tokens[end - 1].text
                if squashed in self._texts and not _extends_code(tokens, end):
                    best = self._texts[squashed], end
        return best


def find_marks(tokens: Tokens, known: Codes) -> list[Token]:
    """The same tokens, with each mark made one."""
    tokens = [piece for index in range(len(tokens)) for piece in _pieces(tokens, index, known)]
    found: list[Token] = []
    index = 0
    while index < len(tokens):
        texts, end = _marks_at(tokens, index, known)
        if texts:
            whole = joined(tokens[index:end])
            found.append(Token(texts[0], MARK, whole.gap, whole.raw))
            found += (Token(text, MARK, " ", whole.raw) for text in texts[1:])
        else:
            found += tokens[index:end]
        index = end
    return found


def kind_of(mark: str) -> str:
    return mark.partition(" ")[0]


def digits_of(mark: str) -> str:
    return re.sub(r"\D", "", mark)


def is_place(mark: str) -> bool:
    return kind_of(mark) in _PLACES - {UNNAMED} or kind_of(mark) == "corner"


def is_year(token: Token) -> bool:
    return len(token.text) == 4 and "1950" <= token.text < "2100" and token.tag == "number"


def _pieces(tokens: Tokens, index: int, known: Codes) -> list[Token]:
    """Part the words that a bank ran into a number, as in 10THANNIV and RENTAGR40011."""
    token, after = tokens[index], at(tokens, index + 1)
    numbered = (
        token.text == "no"
        and token.gap == " "
        and (after.gap != " " or after.raw[0].isupper() or after.tag == "number")
    )
    if numbered and _BEFORE_LABELS.class_of(at(tokens, index - 1).text) in _PLACES:
        return [token._replace(text="#")]
    cut = 0
    if len(token.text) > 4 and token.tag == UNKNOWN and _ORDINARY.class_of(token.text) == UNKNOWN:
        if index and not token.gap and token.text[:2] in _ORDINAL_ENDINGS:
            cut = 2
        elif after.tag == "number" and after.gap in _GLUE and token.text not in known.prefixes:
            endings = (end for end in (*known.prefixes, *_RUN_IN) if token.text.endswith(end))
            cut = -max((len(end) for end in endings if 1 < len(end) < len(token.text)), default=0)
    if not cut:
        return [token]
    head, tail = token.text[:cut], token.text[cut:]
    return [
        Token(head, UNKNOWN, token.gap, token.raw[:cut]),
        Token(tail, UNKNOWN, "", token.raw[cut:]),
    ]


def _marks_at(tokens: Tokens, start: int, known: Codes) -> tuple[list[str], int]:
    """The marks that begin at `start`, and where to go on from."""
    token, after = tokens[start], at(tokens, start + 1)
    code, end = known.match(tokens, start)
    if code:
        return [code], end
    if token.tag == "number":
        return _bare_number(tokens, start)
    kind = _BEFORE_LABELS.class_of(token.text)
    if kind == "corner" and after.text in ("4", "1", "quarter", "qtr"):
        corner = token.text if len(token.text) == 2 else token.text[0] + token.text[5]
        return [f"corner {corner}"], start + 2 + (after.text == "1")
    label = start + 1
    while at(tokens, label).text in ("no", "nos", "number", "#", "id") and label < start + 3:
        label += 1
    if kind == "paper" and at(tokens, label).tag == "number" and not is_year(tokens[label]):
        return [], _end_of_code(tokens, label)
    if _is_prefix(token, after, known):
        end = _end_of_code(tokens, start + 1)
        span = _range(tokens, start + 1) if after.gap == " " and end == start + 3 else []
        return [_code_text(tokens[start:end]), *(f"{token.text} {n}" for n in span)], end
    if kind in _PLACES and not (kind == UNNAMED and known.match(tokens, label)[0]):
        labels, end = _labels(tokens, label, kind, several=token.text.endswith("s"))
        if labels:
            return [f"{kind} {text}" for text in labels], end
    return [], start + 1


def _bare_number(tokens: Tokens, start: int) -> tuple[list[str], int]:
    end = _end_of_code(tokens, start)
    run, after = tokens[start:end], at(tokens, end)
    if is_year(run[0]) and (len(run) == 1 or len(run[1].text) < 3 or is_year(run[1])):
        return [], start + 1
    counts = _BEFORE_LABELS.class_of(after.text) == "measure" or "." in at(run, 1).gap
    grouped = run[0].gap == "," or after.gap == ","
    is_code = len(digits_of(_squashed(run))) >= (3 if len(run) == 1 else 5)
    if (
        counts
        or grouped
        or not is_code
        or (len(run) == 2 and is_year(run[1]) and len(run[0].text) < 3)
    ):
        return [], start + 1
    return [_code_text(run)], end


def _is_prefix(token: Token, number: Token, known: Codes) -> bool:
    """Whether letters and the number after them are a code, such as ML-883 or EL 4471."""
    if number.tag != "number" or number.after_pause or not token.text.isalpha():
        return False
    if token.text in known.prefixes - _PLACES:
        return not is_year(number) or number.gap != " "
    ordinary = _ORDINARY.class_of(token.text) != UNKNOWN and not (
        token.raw.isupper() and number.gap == "-" and len(number.text) > 2 and not is_year(number)
    )
    if ordinary or _BEFORE_LABELS.class_of(token.text) in _PLACES:
        return False
    if number.gap in _GLUE:
        return len(token.text) <= _LONGEST_PREFIX or not is_year(number)
    short_capitals = token.raw.isupper() and len(token.text) < _LONGEST_PREFIX - 1
    return short_capitals and not is_year(number) and not re.fullmatch(r"[23]\d", number.text)


def _end_of_code(tokens: Tokens, start: int) -> int:
    end = start + 1
    while end < start + _MOST_PARTS and _extends_code(tokens, end):
        end += 1
    return end


def _extends_code(tokens: Tokens, index: int) -> bool:
    """Whether a token is joined to the code before it, as the B of TX-4410-B is."""
    token, after = at(tokens, index), at(tokens, index + 1)
    if token.gap not in _GLUE or token.text in _ORDINAL_ENDINGS:
        return False
    if token.tag == "number":
        ordinal = after.text in _ORDINAL_ENDINGS and not after.gap
        return not ordinal and not (is_year(token) and token.text >= "2020" and token.gap != "")
    starts_another = after.tag == "number" and after.gap in _GLUE and len(token.text) > 1
    word = len(token.text) > 1 and _ORDINARY.class_of(token.text) != UNKNOWN
    return token.text.isalpha() and len(token.text) <= 2 and not starts_another and not word


def _labels(tokens: Tokens, start: int, kind: str, *, several: bool) -> tuple[list[str], int]:
    """The labels after a word such as "Tracts": one, a list or a range."""
    labels: list[str] = []
    index = end = start
    while label := _label(tokens, index, kind, first=not labels):
        span = _range(tokens, index) if several or at(tokens, index + 1).gap == " " else []
        if span:
            labels += span
            end = index + (2 if tokens[index + 1].tag == "number" else 3)
        else:
            end = _end_of_code(tokens, index)
            labels.append(" ".join([label, *map(_atom, tokens[index + 1 : end])]))
        listed = at(tokens, end).text in ("and", "&", "+", "or")
        if not listed and not (several and at(tokens, end).gap.strip() == ","):
            break
        index = end + listed
    return labels, end


def _label(tokens: Tokens, index: int, kind: str, *, first: bool) -> str:
    token, after = at(tokens, index), at(tokens, index + 1)
    if first and token.after_pause and ":" not in token.gap:
        return ""
    if token.tag == "number":
        counts = after.text in _ORDINAL_ENDINGS or _BEFORE_LABELS.class_of(after.text) == "measure"
        dated = is_year(token) and (kind == UNNAMED or "2020" <= token.text < "2040")
        dated &= len(after.text) < 3 or after.gap not in _GLUE or is_year(after)
        too_short = kind == UNNAMED and len(token.text) < 3 and after.gap not in _GLUE
        numbered = at(tokens, index - 1).text in ("no", "number", "#")
        counted = at(tokens, index - 2).text.startswith(("ann", "y", "p", "inst"))
        return "" if counts or dated or (too_short and (counted or not numbered)) else _atom(token)
    if kind == UNNAMED or (after.tag == "number" and after.gap in _GLUE):
        return ""
    if token.text in _NUMERALS and (token.raw[0].isupper() or tokens[index - 1].raw.istitle()):
        return str(_NUMERALS[token.text])
    lettered = len(token.text) == 1 and token.text.isalpha() and token.raw != "a"
    return _ROMAN.get(token.text, token.text if lettered and after.gap != "/" else "")


def _range(tokens: Tokens, index: int) -> list[str]:
    first, last = tokens[index], at(tokens, index + 1)
    if last.text in ("to", "through", "thru"):
        last = at(tokens, index + 2)
    elif last.gap != "-":
        return []
    if not all(end.tag == "number" and len(end.text) < 4 for end in (first, last)):
        return []
    numbers = range(int(first.text), int(last.text) + 1)
    return list(map(str, numbers)) if 1 < len(numbers) <= _LONGEST_RANGE else []


def _code_text(tokens: Tokens) -> str:
    atoms: Iterator[str] = map(_atom, tokens)
    return " ".join([UNNAMED, *atoms] if tokens[0].tag == "number" else atoms)


def _atom(token: Token) -> str:
    return token.text.lstrip("0") or "0"


def _squashed(tokens: Tokens) -> str:
    return "".join(token.text for token in tokens)
