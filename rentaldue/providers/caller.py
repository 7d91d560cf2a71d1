"""The one owner of paid calls: a stored reply first, then the budget, then one request."""

import json
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from decimal import Decimal
from typing import Self
from urllib.parse import urlsplit

import httpx

from rentaldue.errors import RentaldueError
from rentaldue.providers import stub
from rentaldue.providers.budget import Budget
from rentaldue.providers.endpoint import Endpoint
from rentaldue.providers.faults import (
    RETRIES,
    CallFailed,
    RunStopped,
    TryAgain,
    fault_in,
    retry_delay,
)
from rentaldue.providers.prompt import current_prompt
from rentaldue.providers.reply_log import Reply, ReplyLog
from rentaldue.providers.setup import Setup
from rentaldue.providers.wire import request_body

MAX_RESPONSE_BYTES = 2 * 1024**2
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Unreachable(TryAgain):
    """No fault of the file's, so if it lasts, the run stops."""


class Caller:
    """Shared by all of a run's threads. Leaving it abandons the calls still in flight."""

    def __init__(
        self, setup: Setup, log: ReplyLog, budget: Budget, tell: Callable[[str], None]
    ) -> None:
        self.endpoint, self.card, self.log = setup.endpoint, setup.card, log
        self.stopped_by: RentaldueError | None = None
        self.failed: set[str] = set()
        self._budget, self._tell, self._prompt = budget, tell, current_prompt()
        self._client = _client(setup.endpoint)
        self._attempts: Counter[str] = Counter()
        self._not_before: dict[str, float] = {}
        self._stopped = threading.Event()
        self._abandoned: Future[Exception | None] = Future()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.abandon()
        self._client.close()

    def abandon(self) -> None:
        """Release every waiting thread at once, whatever it is waiting for."""
        stopped = self._stop(RunStopped("interrupted"))
        if not self._abandoned.done():
            self._abandoned.set_result(stopped)

    def ask(self, key: str, file_text: str, name: str) -> None:
        """Attempt until there is an outcome, for callers that have no retries of their own."""
        while True:
            with suppress(TryAgain):
                return self.attempt(key, file_text, name)

    def attempt(self, key: str, file_text: str, name: str) -> None:
        """Leave a final reply in the log, or raise TryAgain, CallFailed or RunStopped.

        TryAgain comes at most RETRIES times for a key, and the next attempt waits out its delay.
        """
        self._stopped.wait(max(self._not_before.pop(key, 0) - time.monotonic(), 0))
        try:
            fault = None if self.log.is_final(key) else self._call(key, file_text)
            if not self.log.is_final(key):
                raise self._after(fault or CallFailed(self.log.attempt(key).detail), key, name)
        except CallFailed:
            self.failed.add(key)
            raise
        except RentaldueError as error:
            raise self._stop(error) from None

    def _after(self, fault: Exception, key: str, name: str) -> Exception:
        if not isinstance(fault, TryAgain):
            return fault
        self._attempts[key] += 1
        if (attempt := self._attempts[key]) <= RETRIES:
            delay = retry_delay(fault, attempt)
            self._not_before[key] = time.monotonic() + delay
            self._tell(f"{name}: {fault} (retry {attempt} of {RETRIES} in {delay:.1f} s)")
            return fault
        if isinstance(fault, Unreachable):
            remedy = "Start the server, or check RENTALDUE_BASE_URL."
            return RunStopped(f"{self.endpoint.address}: {fault}\n{remedy}")
        return CallFailed(str(fault))

    def _stop(self, error: RentaldueError) -> RentaldueError:
        self.stopped_by = self.stopped_by or error
        self._stopped.set()
        self._budget.close()
        return self.stopped_by

    def _call(self, key: str, file_text: str) -> Exception | None:
        request = json.dumps(request_body(self.endpoint, self._prompt, file_text)).encode()
        ceiling = self.endpoint.max_tokens
        worst = self.card.worst_case(len(request), ceiling) if self.card else Decimal(0)
        self._budget.reserve(worst)
        done: Future[Exception | None] = Future()

        def exchange() -> None:
            try:
                done.set_result(self._exchange(key, file_text, request, worst))
            except Exception as error:
                done.set_exception(error)

        # A blocked read cannot be interrupted, so it gets a thread that exit does not wait for.
        threading.Thread(target=exchange, daemon=True).start()
        wait((done, self._abandoned), return_when=FIRST_COMPLETED)
        return (done if done.done() else self._abandoned).result()

    def _exchange(
        self, key: str, file_text: str, request: bytes, reserved: Decimal
    ) -> Exception | None:
        began, actual = time.monotonic(), None
        fault: Exception | None
        try:
            try:
                response, body = self._post(request, began + self.endpoint.timeout_seconds)
                status: int | None = response.status_code
                body = self.endpoint.scrub(body, is_error=status != 200)
                fault = fault_in(response.status_code, body, response.headers)
            except httpx.HTTPError as error:
                cause = self.endpoint.scrub(f"{type(error).__name__}: {error}", is_error=True)
                status, body = None, f"no response ({cause})"
                fault = Unreachable(body) if isinstance(error, _NEVER_SENT) else TryAgain(body)
            if isinstance(fault, RunStopped):
                self._stop(fault)
            latency_ms = round(1000 * (time.monotonic() - began))
            prompt, pricing = self._prompt.whole(file_text), (self.endpoint.dialect, self.card)
            reply = Reply.of(key, prompt, (status, body), latency_ms, pricing)
            if status or not self._abandoned.done():
                self.log.add(reply)
            actual = reply.usd if status or isinstance(fault, Unreachable) else None
            return fault
        finally:
            self._budget.settle(reserved, actual)

    def _post(self, request: bytes, deadline: float) -> tuple[httpx.Response, str]:
        body = bytearray()
        with self._client.stream("POST", self.endpoint.url, content=request) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    raise httpx.ReadError(f"it is over {MAX_RESPONSE_BYTES // 1024**2} MB")
                # httpx times each read, so a server that trickles bytes would never time out.
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("timed out")
        return response, body.decode(errors="replace")


def _client(endpoint: Endpoint) -> httpx.Client:
    address = urlsplit(endpoint.url)
    return httpx.Client(
        headers={"content-type": "application/json", **endpoint.headers},
        timeout=endpoint.timeout_seconds,
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        verify=address.scheme == "https",  # loading certificates is slow
        trust_env=address.hostname not in _LOOPBACK,  # a proxy cannot reach this machine's server
        transport=httpx.MockTransport(stub.respond) if endpoint.is_stub else None,
    )
