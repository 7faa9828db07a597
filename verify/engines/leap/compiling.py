"""How this package's functions are compiled."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

from numba.extending import register_jitable

from verify.base.compiled import compiled, quick

_SOURCES = crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))))


def entry(function: Callable[..., Any]) -> Any:
    """A function that Python calls, cached on disk together with all that it calls."""
    return compiled(_renamed(function), error_model="numpy")


def quick_entry(function: Callable[..., Any]) -> Any:
    """The same, for one that returns only numbers."""
    return quick(_renamed(function), error_model="numpy")


def _renamed(function: Callable[..., Any]) -> Callable[..., Any]:
    """Numba watches only the function's own file, so the cache's name carries a checksum of the others."""
    function.__qualname__ += f"_{_SOURCES:08x}"
    return function


_callee = partial(register_jitable, error_model="numpy", no_cfunc_wrapper=True)

helper = _callee()  # compiled into its callers; plain Python otherwise
kernel = _callee(_nrt=False)  # a helper that allocates nothing
inlined = _callee(_nrt=False, forceinline=True)  # a kernel in a hot loop
