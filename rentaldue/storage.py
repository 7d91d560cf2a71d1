"""Stored files: written atomically or by appending, and led by a format version."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rentaldue.errors import InputError

FORMAT = 1


def digest(value: object) -> str:
    """SHA-256 of a JSON value, the same in every process and on every machine."""
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make `path`'s folder, and turn a full disk or a read-only folder into a clear error."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(
            f"cannot write here: {error.strerror or error}",
            "Free some space or choose a writable folder, then run the command again.",
            str(path),
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes `path` only once it has been written whole."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    with writing(path):
        try:
            with partial.open("wb") as stream:
                yield stream
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **record}, indent=1) + "\n")


def append_record(path: Path, record: Mapping[str, Any]) -> None:
    """Add one line to a log, in a single write so that threads and processes do not interleave."""
    line = json.dumps({"format": FORMAT, **record}).encode() + b"\n"
    with writing(path), path.open("a+b") as stream:
        if stream.tell():
            stream.seek(-1, os.SEEK_END)
            if stream.read(1) != b"\n":  # a killed writer left half a line
                line = b"\n" + line
        stream.write(line)


def read_record(path: Path) -> dict[str, Any]:
    with _reading(path) as stream:
        try:
            return versioned(json.load(stream), str(path))
        except (ValueError, RecursionError) as error:
            raise damaged(str(path), "it is not valid JSON") from error


def read_log(path: Path) -> Iterator[dict[str, Any]]:
    """The lines of an append-only log, less any that a killed writer left unfinished."""
    if not path.exists():
        return
    with _reading(path) as stream:
        for number, line in enumerate(stream, 1):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                continue
            yield versioned(record, f"{path}:{number}")


def damaged(place: str, cause: str) -> InputError:
    return InputError(f"damaged: {cause}", "Restore the file from a backup, or remove it.", place)


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(
            f"cannot be read: {error.strerror}", "Check the path and its permissions.", str(path)
        ) from error


def versioned(record: object, place: str) -> dict[str, Any]:
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise damaged(place, "it has no format version")
    if record["format"] > FORMAT:
        raise InputError(
            f"written in format {record['format']}, and this version reads up to {FORMAT}",
            "Upgrade rentaldue to open it.",
            place,
        )
    return record
