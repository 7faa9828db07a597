"""Do packed tasks in processes on this machine."""

import os
import pickle
import signal
import threading
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import contextmanager
from multiprocessing import resource_tracker

import loky

from verify.base.errors import InputError

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SAFE_PATH = {"PYTHONSAFEPATH": "1"}  # or a new process takes the working folder's random.py for Python's


def on_cores(tasks: dict[int, bytes], jobs: int) -> Iterator[tuple[int, str]]:
    """The processes outlive one call by a minute, so that the next finds them warm."""
    warnings.filterwarnings("ignore", "A worker stopped while")  # That one was idle. A death raises.
    warnings.filterwarnings("ignore", "A worker was restarted")  # That frees memory, and loses no task.
    with _safe_path():
        executor = loky.get_reusable_executor(
            jobs, timeout=60, env=ONE_THREAD | SAFE_PATH, initializer=_serve, initargs=(os.getpid(),)
        )
    try:
        futures = {}
        for i, task in tasks.items():
            with _safe_path(), _ctrl_c_held_back():
                futures[executor.submit(pickle.loads, task)] = i
        for future in as_completed(futures):
            yield futures[future], future.result()
    except BaseException as error:
        with _ctrl_c_held_back():
            executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise InputError(
                "a worker process died: it was killed, ran out of memory, or a claim or agent crashed. "
                "Run the command again, perhaps with fewer --jobs"
            ) from error
        raise


@contextmanager
def _safe_path() -> Iterator[None]:
    """Loky starts processes of its own beside the workers, and those inherit our environment."""
    missing = {name: value for name, value in SAFE_PATH.items() if name not in os.environ}
    os.environ.update(missing)
    try:
        yield
    finally:
        for name in missing:
            del os.environ[name]


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process started meanwhile inherits the mask, so an early Ctrl-C draws no traceback from it."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    resource_tracker.ensure_running()  # If it started later, it would lift the mask.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it, and stops us
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    """On Windows a launcher may stand between a worker and its parent, so there it never gives up."""
    while os.name == "nt" or os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
