"""Do packed tasks on a Dask cluster. Its scheduler gives the work of a worker that dies to the others."""

import asyncio
import logging
import pickle
import sys
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, wait
from typing import Any

from verify.base.errors import InputError

CONNECT = 10  # seconds to wait for the scheduler
PATIENCE = 60  # seconds to wait while it has no worker


def on_cluster(tasks: dict[int, bytes], address: str) -> Iterator[tuple[int, str]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install distributed") from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # each failure is reported below
    try:
        client = Client(address, timeout=CONNECT, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        futures = client.map(pickle.loads, list(tasks.values()), pure=False)
        yield from _results(client, dict(zip(futures, tasks, strict=True)), address)
    except KilledWorker as error:
        raise InputError("one task killed several workers in turn: it may have run out of memory") from error
    except ImportError as error:
        raise InputError(f"a worker lacks a package ({error}): install the same on both") from error
    except (CancelledError, OSError) as error:
        raise InputError(f"lost the Dask scheduler at {address}: run the command again") from error
    finally:
        client.close(timeout=CONNECT)


def _results(client: Any, places: dict[Any, int], address: str) -> Iterator[tuple[int, str]]:
    """Results are fetched in the background, since one that is lost with its worker must be done again."""
    loop = client.loop.asyncio_loop
    fetches = {
        asyncio.run_coroutine_threadsafe(client.gather(future, asynchronous=True), loop): future
        for future in places
    }
    alone_since = None
    while fetches:
        if done := wait(fetches, 0.2, FIRST_COMPLETED).done:
            for fetch in done:
                future = fetches.pop(fetch)
                if future.status == "error" and isinstance(error := fetch.exception(), OSError):
                    raise InputError(
                        f"a task failed on a worker, with {type(error).__name__}: {error}"
                    ) from error
                yield places[future], fetch.result()
            alone_since = None
        elif client.status != "running":
            raise CancelledError
        elif client.nthreads():
            alone_since = None
        elif alone_since is None:
            alone_since = time.monotonic()
            print(f"Waiting up to {PATIENCE} s for a worker to join {address}", file=sys.stderr)
        elif time.monotonic() > alone_since + PATIENCE:
            raise InputError(f"the Dask scheduler at {address} has no workers: start one with `dask worker`")
