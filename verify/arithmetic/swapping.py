"""Give the user's functions other code for a while, and always put their own back."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import _lru_cache_wrapper
from types import CodeType, FunctionType
from typing import Any

from verify.base.reaching import Reach
from verify.base.work import charges_itself

ABSENT = object()  # stands for a global that does not exist


class Swapping:
    """``swap`` is called once on each function that is reached, and makes its changes through this."""

    def __init__(self, home: Any, swap: Callable[[FunctionType, "Swapping"], None]) -> None:
        self.reach, self._swap = Reach(home), swap
        self._changes: list[
            tuple[Callable[[Any], None], Any, Any]
        ] = []  # how each is made, from what, to what
        self._caches: list[Any] = []  # They are emptied, so that no number passes between the arithmetics.

    @charges_itself
    def follow(self, roots: Iterable[Any]) -> None:
        for x in self.reach.objects(roots):
            if self.reach.owns(x):
                self._swap(x, self)
            elif isinstance(x, _lru_cache_wrapper) and self.reach.owns(x.__wrapped__):
                self._caches.append(x)
                x.cache_clear()

    def set_code(self, function: FunctionType, code: CodeType) -> None:
        self._change(lambda x: setattr(function, "__code__", x), function.__code__, code)

    def set_global(self, function: FunctionType, name: str, value: Any) -> None:
        names = function.__globals__

        def assign(x: Any) -> None:
            names[name] = x
            if x is ABSENT:
                del names[name]

        self._change(assign, names.get(name, ABSENT), value)

    def _change(self, assign: Callable[[Any], None], old: Any, new: Any) -> None:
        self._changes.append((assign, old, new))
        assign(new)

    def apply(self, is_swapped: bool) -> None:
        for assign, old, new in self._changes if is_swapped else reversed(self._changes):
            assign(new if is_swapped else old)
        for cache in self._caches:
            cache.cache_clear()


latest_swap: ContextVar[Swapping | None] = ContextVar("swapping", default=None)


@contextmanager
def swapped(roots: tuple[Any, ...], swap: Callable[[FunctionType, Swapping], None]) -> Iterator[None]:
    """Inside the block, each function of the user's that the roots lead to has been through ``swap``."""
    token = latest_swap.set(swapping := Swapping(roots[0], swap))
    try:
        swapping.follow(roots)
        yield
    finally:
        swapping.apply(is_swapped=False)
        latest_swap.reset(token)


@contextmanager
def as_written() -> Iterator[None]:
    """Inside the block, the latest swap is undone."""
    swapping, token = latest_swap.get(), latest_swap.set(None)
    try:
        if swapping:
            swapping.apply(is_swapped=False)
        yield
    finally:
        if swapping:
            swapping.apply(is_swapped=True)
        latest_swap.reset(token)


def is_followed(x: Any, module: str) -> bool:
    """Whether this function or class is the user's. If so it is followed now, in case it was missed."""
    swapping = latest_swap.get()
    if not (swapping.reach if swapping else Reach()).is_theirs(module):
        return False
    if swapping:
        swapping.follow([getattr(x, "__func__", x)])
    return True
