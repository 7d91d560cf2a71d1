"""Running tasks on a Dask cluster, which is an optional extra."""

from typing import Any

from prefect.task_runners import TaskRunner

from rentaldue.errors import InputError

CONNECT_SECONDS = 10


def connect(address: str) -> tuple[TaskRunner[Any], int]:
    """A runner for the scheduler at `address`, and the number of its workers' threads."""
    try:
        from distributed import Client
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError as error:
        remedy = 'Install it from the checkout with: pip install ".[dask]"'
        raise InputError("--dask needs the dask extra", remedy) from error
    connection: Any = Client
    try:
        with connection(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            threads = sum(client.nthreads().values())
    except (OSError, ValueError) as error:
        remedy = "Give a running scheduler's address, such as tcp://127.0.0.1:8786."
        raise InputError("no Dask scheduler answers there", remedy, address) from error
    if not threads:
        raise InputError("this scheduler has no workers", "Start one with `dask worker`.", address)
    return DaskTaskRunner(address=address), threads
