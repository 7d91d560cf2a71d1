"""A canned responder that proves the wiring for free. It never reads the file."""

import json

import httpx

from rentaldue.standard.vocabulary import Verdict

_CANNED: dict[str, object] = {
    "payment_ids": [],
    "condition": None,
    "amount_due_cents": 0,
    "verdict": Verdict.DUE_AND_MISSED,
    "citation": None,
    "why": "A canned reply from the stub, which is not a model.",
    "confidence": 0.5,
}


def respond(_: httpx.Request) -> httpx.Response:
    choice = {"finish_reason": "stop", "message": {"content": json.dumps(_CANNED)}}
    return httpx.Response(200, json={"choices": [choice], "usage": {"cost": 0}})
