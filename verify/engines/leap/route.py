"""A policy's chain and its plan, as one object that Python hands to compiled code."""

from collections import namedtuple
from typing import Any

from numba import config, types
from numba.experimental import structref

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain, build_chain
from verify.engines.leap.compiling import entry
from verify.engines.leap.elimination.plan import Plan, build_plan

SMALL = 300  # arcs


@structref.register
class _RouteType(types.StructRef):
    pass


class Route(structref.StructRefProxy):
    """Only compiled code can read it. Handing over its twenty arrays would take longer than a small walk."""

    chain: Chain
    plan: Plan


structref.define_proxy(Route, _RouteType, ["chain", "plan"])
if config.DISABLE_JIT:  # All code is then plain Python.
    Route = namedtuple("Route", ["chain", "plan"])  # type: ignore[no-redef]


@entry
def build_route(
    offsets: Array, succ: Array, prob: Array, policy: Array, x: int, paths: int, most: int, is_dense: bool
) -> tuple[Any, int, int]:
    """The route from x, its arcs, and the paths of its plan, which are 0 if it has none.

    A plan may have so many ``paths`` for each arc, and ``most`` in all. If the last chain was dense with
    paths, no plan is tried for a large one.
    """
    chain = build_chain(offsets, succ, prob, policy, x)
    arcs = len(chain.head)
    plan = build_plan(chain, 0 if is_dense and arcs >= SMALL else min(paths * (arcs + 500), most))
    return Route(chain, plan), arcs, len(plan.bypass)
