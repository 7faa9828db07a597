"""Spare compiled code the counting of references, which would take most of a step's time.

Numba counts them in a field called ``meminfo``, and leaves the count out where it can see that this is null.
So whoever uses these must keep the originals alive.
"""

from collections.abc import Collection, Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def borrowed(typing: Any, kind: Any) -> Any:
    """The same array, whose references are not counted."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _uncounted(context, builder, kind, args[0])

    return kind(kind), generate


def on_stack(kinds: Sequence[Any], varying: Any, stored: Collection[str]) -> tuple[Any, Any]:
    """Two functions for compiled code. One makes ``jitclass`` objects of these kinds from tuples of fields,
    which can then stay in registers. The other ends them, and gives their first fields, of type ``varying``.

    A field that is ``stored`` to may be given a new array. Its references are counted, so that each is freed.
    """
    objects = types.Tuple(kinds)

    def making(context: Any, builder: Any, _: Any, args: Any) -> Any:
        made = []
        for i, kind in enumerate(kinds):
            each = context.make_helper(builder, kind)
            each.data = cgutils.alloca_once(builder, context.get_data_type(kind.get_data_type()))
            fields = context.make_data_helper(builder, kind.get_data_type(), each.data)
            values = [x for arg in args for x in cgutils.unpack_tuple(builder, builder.extract_value(arg, i))]
            for j, ((name, field), x) in enumerate(zip(kind.struct.items(), values, strict=True)):
                if name in stored:
                    context.nrt.incref(builder, field, x)
                fields[j] = x if name in stored else _uncounted(context, builder, field, x)
            made.append(each._getvalue())
        return context.make_tuple(builder, objects, made)

    def taking_apart(context: Any, builder: Any, _: Any, args: Any) -> Any:
        parts = []
        for kind, part, each in zip(kinds, varying, cgutils.unpack_tuple(builder, args[0]), strict=True):
            data = context.make_helper(builder, kind, each).data
            fields = context.make_data_helper(builder, kind.get_data_type(), data)
            parts.append(context.make_tuple(builder, part, [fields[j] for j in range(len(part))]))
        return context.make_tuple(builder, varying, parts)

    return (
        intrinsic(lambda typing, first, rest: (objects(first, rest), making)),
        intrinsic(lambda typing, made: (varying(made), taking_apart)),
    )


def _uncounted(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, types.Array):
        return value
    array = context.make_helper(builder, kind, value)
    array.meminfo = cgutils.get_null_value(array.meminfo.type)
    return array._getvalue()
