"""The first run after an install has to compile. Say so, and give half of the work to another core."""

import subprocess
import sys

import loky
import numpy as np
from numba.core.event import Listener, install_listener

from verify.base.console import note
from verify.base.kernel import Kernel
from verify.engines.leap.chain import build_chain
from verify.engines.leap.elimination.plan import build_plan
from verify.engines.leap.elimination.walk import walk
from verify.engines.leap.route import Route, build_route
from verify.planning import solve, truncated
from verify.runs.traced.classes import PolicyGraph

LOOP, ONE = Kernel.self_loops(1, 1), np.ones((1, 1))  # The smallest MDP has the same types as any other.
CHAIN = LOOP.offsets, LOOP.succ, LOOP.prob, ONE, 0


def compile_ahead() -> None:
    """Compile what a run on the leap engine needs, unless that was done before."""
    with install_listener("numba:compile", second := _SecondCore()):
        try:
            build_route(*CHAIN, 1, 100, False)
            solve(LOOP, ONE, 0.5)
            truncated(LOOP, ONE, 0.5, ONE, 1)
            PolicyGraph(LOOP, ONE > 0)
            if second.process:
                second.process.wait()
        finally:
            if second.process:
                second.process.kill()


class _SecondCore(Listener):
    """Numba tells it of each function that has no machine code on disk."""

    began = False
    process: subprocess.Popen[bytes] | None = None

    def on_start(self, _: object) -> None:
        if not self.began:
            self.began = True
            note("Compiling the engine, which takes 10 to 20 seconds. This is done once after an install.")
            if loky.cpu_count() > 1:
                self.process = subprocess.Popen([sys.executable, "-Pm", __name__], stderr=subprocess.DEVNULL)

    def on_end(self, _: object) -> None:
        pass


if __name__ == "__main__":  # The walk takes as long to compile as all the rest.
    chain, once = build_chain(*CHAIN), np.ones((1, 1), np.int64)
    dice, route, out = np.ones(4, np.uint64), Route(chain, build_plan(chain, 100)), np.empty((5, 1), np.int64)
    walk(dice, route, 0, once, 0 * once, 0 * once, 0 * once, np.zeros(1, bool), 1 + 0j, 1 + 0j, out, 1, 100)
