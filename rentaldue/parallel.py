"""Spreading a pure function over this machine's cores."""

import os
import signal
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

ITEMS_WORTH_A_PROCESS = 200
ITEMS_PER_CHUNK = 20


def on_every_core(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Results in the items' order. A few items are done in this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, len(items) // ITEMS_WORTH_A_PROCESS)
    if workers < 2:
        return [function(item) for item in items]
    from concurrent.futures import ProcessPoolExecutor

    # Ctrl-C is left to the parent, which then cancels the work that is waiting.
    pool = ProcessPoolExecutor(workers, None, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        return list(pool.map(function, items, chunksize=ITEMS_PER_CHUNK))
    finally:
        pool.shutdown(cancel_futures=True)
