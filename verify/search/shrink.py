"""Make a case simpler for as long as it keeps what was found."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from verify.claims.questions.question import OutOfRange
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.search.tries import Spent, Tried, Tries

ROUNDS = 8


def shrink(tries: Tries, found: Tried, keeps: Callable[[Scenario], Tried | None], work: float) -> Tried:
    """``keeps`` tries a case, and gives the try if it will do."""
    with suppress(Spent), tries.extra(work):
        for _ in range(ROUNDS):
            before, place = found, 0
            # After a step is taken, the new case's list is gone through from the same place.
            while step := _first_kept(islice(_steps(tries.space, found.scenario), place, None), keeps):
                found, place = step[1], place + step[0]
            if found is before:
                break
    return found


def _first_kept(
    steps: Iterator[Scenario], keeps: Callable[[Scenario], Tried | None]
) -> tuple[int, Tried] | None:
    return next(((i, kept) for i, scenario in enumerate(steps) if (kept := keeps(scenario))), None)


def _steps(space: Space, scenario: Scenario) -> Iterator[Scenario]:
    """Magnitudes that are in proportion can become milder only together."""
    yield from space.simpler(scenario)
    extreme = {name: size for name, size in space.magnitudes(scenario).items() if not 1e-2 <= size <= 100}
    for factor in (100, 10) if len(extreme) > 1 else ():
        with suppress(OutOfRange):
            yield space.scaled(
                scenario, {name: factor if size < 1 else 1 / factor for name, size in extreme.items()}
            )
