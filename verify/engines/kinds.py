"""The engines by name."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.engines.base import Engine
from verify.engines.step import StepEngine

EngineKind: TypeAlias = Callable[[Kernel, int, np.random.Generator], Engine]


def engine_kind(engine: str | EngineKind) -> EngineKind:
    if callable(engine):
        return engine
    if engine == "leap":
        from verify.engines.leap import LeapEngine

        return LeapEngine
    if engine != "step":
        raise InputError(f"engine must be step or leap, not {engine!r}")
    return StepEngine
