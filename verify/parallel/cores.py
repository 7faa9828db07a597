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
from functools import cache
from multiprocessing import current_process, resource_tracker
from shutil import rmtree
from tempfile import TemporaryDirectory

import loky

from verify.base import last_words
from verify.base.errors import InputError

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SAFE_PATH = {"PYTHONSAFEPATH": "1"}  # or a new process takes the working folder's random.py for Python's
_ONE_AT_A_TIME = threading.Lock()  # A Dask worker may have many threads.


def on_cores(tasks: dict[int, bytes], jobs: int) -> Iterator[tuple[int, str]]:
    """The processes outlive one call by a minute, so that the next finds them warm."""
    warnings.filterwarnings("ignore", "A worker stopped while")  # That one was idle. A death raises.
    warnings.filterwarnings("ignore", "A worker was restarted")  # That frees memory, and loses no task.
    notes = _folder_for_last_words().name
    with _safe_path():
        executor = loky.get_reusable_executor(
            jobs, timeout=60, env=ONE_THREAD | SAFE_PATH, initializer=_serve, initargs=(os.getpid(), notes)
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
            raise last_words.found_in(notes) or InputError(
                "a worker process died: it was killed, or ran out of memory. Run the command again, perhaps "
                "with fewer --jobs"
            ) from error
        raise


def on_one_core(task: bytes) -> str:
    """What a Dask worker does with a task, so that a crash or a hang costs only a process of ours."""
    current_process().daemon = False  # Dask marks its workers as daemons, which may have no children.
    with _ONE_AT_A_TIME:
        return dict(on_cores({0: task}, 1))[0]


@cache
def _folder_for_last_words() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="mormax-", ignore_cleanup_errors=True)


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


def _serve(parent: int, notes: str) -> None:
    last_words.leave_in(notes)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it, and stops us
    threading.Thread(target=_die_with, args=(parent, notes), daemon=True).start()


def _die_with(parent: int, notes: str) -> None:
    """On Windows a launcher may stand between a worker and its parent, so there it never gives up."""
    while os.name == "nt" or os.getppid() == parent:
        time.sleep(0.5)
    rmtree(notes, ignore_errors=True)
    os._exit(1)
