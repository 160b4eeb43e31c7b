"""Spreading long work over threads or a cluster, and showing its progress."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import starmap
from typing import Any, TypeVar

from joblib import Parallel, delayed

Task = TypeVar("Task")
Result = TypeVar("Result")
CORES = os.cpu_count() or 1
PATIENCE = 3.0  # seconds of work before a progress bar appears


def in_threads(
    run: Callable[[Task], Any],
    tasks: Sequence[Task],
    n_jobs: int,
    report: Callable[[], None] = lambda: None,
) -> None:
    """Run tasks that share memory. A task may return further tasks, which are run in turn.

    Tasks are short, so Python regains control often, and an interrupt is heard.
    """
    n_jobs = min(n_jobs, CORES)
    if n_jobs == 1:
        waiting = list(tasks)
        while waiting:
            waiting.extend(run(waiting.pop()) or ())
            report()
        return
    pool = ThreadPoolExecutor(n_jobs)
    try:
        running = {pool.submit(run, task) for task in tasks}
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for job in done:
                running |= {pool.submit(run, task) for task in job.result() or ()}
                report()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def spread(
    run: Callable[..., Result], tasks: Iterable[Any], n_tasks: int, n_jobs: int, unit: str
) -> Iterator[Result]:
    """Results of independent tasks, in order: on threads, or on the joblib backend selected."""
    results: Iterable[Result] = starmap(run, tasks)
    if n_jobs > 1:
        parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
        results = parallel(delayed(run)(*task) for task in tasks)
    with Progress(n_tasks, unit) as progress:
        for result in results:
            yield result
            progress.add(1)


class Progress:
    """A bar that appears only for long work. Set TQDM_DISABLE=1 to hide it."""

    def __init__(self, total: int, unit: str, wanted: bool = True) -> None:
        self.total, self.unit, self.wanted = total, unit, wanted
        self.done = 0
        self.began: float | None = None
        self.bar: Any = None

    def add(self, more: int) -> None:
        self.done += more
        self.began = self.began or time.monotonic()  # after the first step, which may compile
        if self.bar is not None:
            self.bar.update(more)
        elif self.wanted and time.monotonic() - self.began >= PATIENCE:
            from tqdm import tqdm

            self.bar = tqdm(
                total=self.total, initial=self.done, unit=self.unit, leave=False, file=sys.stderr
            )

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()
