"""Run tasks here, on this machine's cores or on a Dask cluster, with the same results."""

import json
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import loky
from msgspec import convert
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.files import write_text
from verify.parallel.cluster import on_cluster
from verify.parallel.cores import on_cores, on_one_core
from verify.parallel.fingerprint import installation
from verify.parallel.packing import call, deferred, pack
from verify.parallel.reading import noting
from verify.parallel.saved import Saved

Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    jobs: int | None = 1  # None: every core
    scheduler: str | None = None  # a Dask scheduler's address
    saved: Path | None = None  # a folder in which finished tasks are kept, and looked for
    progress: bool = False  # show a bar on stderr
    isolates: bool = False  # Unless there is just one job, even a lone task is done in another process.

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs must be at least 1, not {self.jobs}")

    def map(
        self,
        function: Callable[..., Result],
        tasks: Sequence[tuple],
        label: str = "",
        keep: Callable[[Result], bool] = lambda _: True,
    ) -> list[Result]:
        """``[function(*task) for task in tasks]``. A result is saved only if ``keep`` allows it.

        Results travel as JSON, and are made again into the type that the function is annotated to return.
        """
        kind = get_type_hints(function).get("return", Any)
        paths = [self._saved.path((function, task)) if self._saved else None for task in tasks]
        results = {i: convert(data, kind) for i, path in enumerate(paths) for data in Saved.read(path)}
        todo = {i: task for i, task in enumerate(tasks) if i not in results}
        if self._saved:
            self._saved.tidy()
            function = partial(noting, function) if self._saved.has_users_code else function
        if self._saved and None in paths:
            label = f"{label} (cannot be saved)"
        elif results:
            label = f"{label} ({len(results)} saved earlier)"
        columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
        progress = Progress(*columns, console=Console(stderr=True), disable=not (self.progress and tasks))
        with progress, closing(self._finish(function, todo)) as finished:
            bar = progress.add_task(label, total=len(tasks), completed=len(results))
            for i, text in finished:
                results[i] = convert(json.loads(text)["result"], kind)
                if (path := paths[i]) and keep(results[i]):
                    write_text(path, text)
                progress.advance(bar)
        return [results[i] for i in range(len(tasks))]

    @cached_property
    def _saved(self) -> Saved | None:
        return Saved(self.saved) if self.saved else None

    def _finish(
        self, function: Callable[..., Any], todo: dict[int, tuple]
    ) -> Generator[tuple[int, str], None, None]:
        jobs = self.jobs or loky.cpu_count()
        is_local = self.jobs == 1 if self.isolates else min(jobs, len(todo)) == 1
        if not todo or (is_local and not self.scheduler):
            yield from ((i, call(function, task)) for i, task in todo.items())
            return
        needs = installation() if self.scheduler else {}
        packed = dict(zip(todo, pack(function, todo.values(), needs), strict=True))
        if self.scheduler:
            yield from on_cluster(
                {i: deferred(on_one_core, task) for i, task in packed.items()}, self.scheduler
            )
        else:
            yield from on_cores(packed, jobs)
