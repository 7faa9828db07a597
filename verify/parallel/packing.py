"""A task as bytes, for a process that has our package and none of the user's files."""

import functools
import json
import linecache
import marshal
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from io import BytesIO
from types import CodeType
from typing import Any

import cloudpickle
from msgspec import to_builtins

from verify.base.errors import InputError
from verify.base.user_code import is_users, users_modules
from verify.parallel.fingerprint import installation
from verify.parallel.reading import files_read


def call(function: Callable[..., Any], task: tuple) -> str:
    """The result and the files that it depends on, as JSON. What a user's code prints goes to stderr."""
    with redirect_stdout(sys.stderr):
        return json.dumps({"result": function(*task), "read": files_read()}, default=to_builtins)


def pack(function: Callable[..., Any], tasks: Iterable[tuple], needs: dict[str, str]) -> list[bytes]:
    """``pickle.loads`` of a packed task does it, so a scheduler passes it on with none of our code.

    A worker refuses it unless its own ``installation`` has the versions that it ``needs``.
    """
    modules = [module for module in users_modules() if sys.modules.get(module.__name__) is module]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return [_packed(function, task, needs) for task in tasks]
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise InputError(
            f"your code cannot be sent to other processes ({error}): "
            "make that object inside a function, or use --jobs 1"
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _packed(function: Callable[..., Any], task: tuple, needs: dict[str, str]) -> bytes:
    pickler = _Pickler(body := BytesIO())
    pickler.dump((function, task))
    sources = {file: linecache.getlines(file) for file in pickler.files}
    return deferred(_open, needs, sources, body.getvalue())


def _open(needs: dict[str, str], sources: dict[str, list[str]], body: bytes) -> str:
    for name, there in needs.items():
        if (here := installation().get(name)) != there:
            raise InputError(f"a worker has {name} {here} and you have {there}: install the same on both")
    for file, lines in sources.items():  # for tracebacks
        linecache.cache[file] = (0, None, lines, file)
    return call(*pickle.loads(body))


def deferred(function: Callable[..., Any], *args: Any) -> bytes:
    """``pickle.loads`` of this makes the call."""
    return pickle.dumps(_Call(function, *args))


class _Call:
    def __init__(self, function: Callable[..., Any], *args: Any) -> None:
        self._call = function, args

    def __reduce__(self) -> tuple[Callable[..., Any], tuple]:
        return self._call


class _Pickler(cloudpickle.Pickler):
    """Notes the files of the code that it copies, and copies a function under ``functools.cache`` too."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.files: set[str] = set()

    def reducer_override(self, x: Any) -> Any:
        if isinstance(x, functools._lru_cache_wrapper) and _is_copied(x.__module__):
            return _cached, (x.__wrapped__, x.cache_parameters())
        if isinstance(x, CodeType):  # cloudpickle would drop its file's name
            self.files.add(x.co_filename)
            return marshal.loads, (marshal.dumps(x),)
        return super().reducer_override(x)


def _is_copied(module: str) -> bool:
    return module == "__main__" or is_users(sys.modules.get(module))


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)
