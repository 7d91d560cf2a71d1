"""A command's connection to its Prefect server: checked before a run, and drained after it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import httpx
from prefect.client.orchestration import get_client
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import get_current_settings

from rentaldue.errors import InputError

FLUSH_SECONDS = 1.2
"""A little over the interval at which the server writes task runs to its database."""
DRAIN_SECONDS = 30


def require_server() -> None:
    """Fail at once on a dead address, where Prefect's own client would retry for minutes."""
    api = get_current_settings().api
    url = api.url or ""
    # Loading certificates is slow, and plain HTTP has no use for them.
    verify = url.startswith("https") and not api.tls_insecure_skip_verify
    try:
        httpx.get(f"{url}/health", verify=verify, timeout=30)
    except (httpx.TransportError, httpx.InvalidURL) as error:
        remedy = "Start that server, or unset PREFECT_API_URL to use a private one."
        raise InputError("no Prefect server answers there", remedy, "PREFECT_API_URL") from error


@contextmanager
def recording_every_task_run() -> Iterator[None]:
    """Task runs reach the database a moment after they end, so a server must not stop at once."""
    began = datetime.now(UTC)
    patience = DRAIN_SECONDS
    try:
        yield
    except KeyboardInterrupt:
        patience = 0
        raise
    finally:
        EventsWorker.drain_all(timeout=patience + 2)
        APILogWorker.drain_all(timeout=patience + 2)
        with suppress(httpx.HTTPError):
            _wait_until_recorded(began, time.monotonic() + patience)


def _wait_until_recorded(began: datetime, give_up: float) -> None:
    ended = {
        "expected_start_time": {"after_": began.isoformat()},
        "state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}},
    }
    with get_client(sync_client=True) as client:
        earlier = None
        while time.monotonic() < give_up:
            count = client.request("POST", "/task_runs/count", json={"task_runs": ended}).json()
            if count == earlier:
                return
            earlier = count
            time.sleep(FLUSH_SECONDS)
