"""``cached_property`` as Python 3.12 has it. That of 3.11 takes a lock, which slows a small run."""

import functools
from typing import TYPE_CHECKING, Any, TypeVar

T = TypeVar("T")


class cached_property(functools.cached_property[T]):
    if not TYPE_CHECKING:  # The base class has the right types.

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value
