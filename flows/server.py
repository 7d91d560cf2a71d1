"""The Prefect server process. It runs until its standard input closes: `python -m flows.server`."""

import gc
import os
import sys
import threading
import time
from pathlib import Path

import uvicorn
from filelock import FileLock

STOP_SECONDS = 8


def serve(host: str, port: int) -> None:
    config = uvicorn.Config(
        "prefect.server.api.server:create_app",
        factory=True,
        host=host,
        port=port,
        log_level="warning",
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    threading.Thread(target=_stop_with_parent, args=[server], daemon=True).start()
    # Two commands that start together must not both create the database.
    starting = FileLock(
        Path(os.environ["PREFECT_HOME"]).expanduser() / "start.lock", thread_local=False
    )
    starting.acquire()
    gc.disable()  # start-up makes many objects and little garbage
    threading.Thread(target=_after_start, args=[server, starting], daemon=True).start()
    server.run()
    os._exit(0)  # the database is closed, and tearing down the interpreter takes seconds


def _after_start(server: uvicorn.Server, starting: FileLock) -> None:
    while not server.started:
        time.sleep(0.05)
    starting.release()
    gc.freeze()
    gc.enable()


def _stop_with_parent(server: uvicorn.Server) -> None:
    os.read(sys.stdin.fileno(), 1)
    server.should_exit = True
    if server.started:
        time.sleep(STOP_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
