"""The form of a key row."""

from collections.abc import Callable, Iterator

from corpus_gen.label_check.problems import Problem

VERDICTS = (
    "NOT-DUE",
    "DUE-AND-MISSED",
    "SHORT-PAID",
    "LATE-BEYOND-GRACE",
    "LATE-WITHIN-GRACE",
    "DUE-AND-PAID",
)
RELIEF = {"C-RELEASE": "release", "C-OPS": "operations", "C-SUSPEND": "suspension"}
KINDS = RELIEF | {"C-RATE": "rate amendment", "C-QUANTITY": "quantity amendment"}

Form = tuple[str, Callable[[object], bool]]

_TEXT: Form = ("text", lambda value: isinstance(value, str))
_TEXTS: Form = (
    "a list of texts",
    lambda value: isinstance(value, list) and all(isinstance(item, str) for item in value),
)
_REQUIRED: dict[str, Form] = {
    "file_id": _TEXT,
    "payment_ids": _TEXTS,
    "condition": (f"null or one of {', '.join(KINDS)}", lambda value: value in (None, *KINDS)),
    "amount_due_cents": ("whole cents", lambda value: type(value) is int),
    "verdict": (f"one of {', '.join(VERDICTS)}", lambda value: value in VERDICTS),
    "citations": _TEXTS,
}
_FIELDS = _REQUIRED | {"tags": _TEXTS, "why": _TEXT, "flags": _TEXTS}


def check_schema(row: object) -> Iterator[Problem]:
    if not isinstance(row, dict):
        yield Problem("row", "is not a JSON object")
        return
    yield from (Problem(name, "is missing") for name in _REQUIRED if name not in row)
    for name, value in row.items():
        if name not in _FIELDS:
            yield Problem(name, "is not a field of a key row")
        elif not _FIELDS[name][1](value):
            yield Problem(name, f"must be {_FIELDS[name][0]}")
