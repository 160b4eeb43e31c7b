"""Spreading long work over threads or a cluster, and showing its progress."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import starmap
from typing import Any, Self

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

CORES = os.cpu_count() or 1
PATIENCE = 3.0  # seconds of work before a progress bar appears


def in_threads(run: Callable, tasks: Sequence[Any], n_jobs: int) -> list[Any]:
    """The results of tasks that share memory, in order.

    Tasks are short, so Python regains control often, and an interrupt is heard.
    """
    if min(n_jobs, CORES, len(tasks)) == 1:
        return [run(task) for task in tasks]
    pool = ThreadPoolExecutor(min(n_jobs, CORES))
    try:
        return list(pool.map(run, tasks))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def until_done(run: Callable, tasks: Sequence[Any], n_jobs: int) -> Iterator[Any]:
    """As `in_threads`, but results come as they are ready, and each has some further `tasks`."""
    if min(n_jobs, CORES) == 1:
        waiting = list(tasks)
        while waiting:
            result = run(waiting.pop())
            waiting += result.tasks
            yield result
        return
    pool = ThreadPoolExecutor(min(n_jobs, CORES))
    try:
        running = {pool.submit(run, task) for task in tasks}
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for job in done:
                running |= {pool.submit(run, task) for task in job.result().tasks}
                yield job.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def spread(run: Callable, arguments: Iterable[tuple[Any, ...]], n_jobs: int) -> Iterable[Any]:
    """The results of independent calls, in order: on threads, or on the joblib backend selected."""
    if n_jobs == 1:
        return starmap(run, arguments)
    backend, _ = get_active_backend(prefer="threads")
    return_as = "generator" if backend.supports_return_generator else "list"
    parallel = Parallel(n_jobs, prefer="threads", return_as=return_as)
    return parallel(delayed(run)(*own) for own in arguments)


class Progress:
    """A bar that appears only for long work. Set TQDM_DISABLE=1 to hide it."""

    def __init__(self, total: int, unit: str, wanted: bool = True) -> None:
        self.total = total
        self.unit = unit
        self.wanted = wanted
        self.done = 0
        self.began = 0.0
        self.bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()

    def add(self, more: int) -> None:
        self.done += more
        self.began = self.began or time.monotonic()  # after the first step, which may compile
        if self.bar is not None:
            self.bar.update(more)
        elif self.wanted and time.monotonic() - self.began >= PATIENCE:
            from tqdm import tqdm

            self.bar = tqdm(total=self.total, initial=self.done, unit=self.unit, leave=False)

    def over(self, steps: Iterable[Any]) -> Iterator[Any]:
        """The same steps, each counted when the next is asked for."""
        for step in steps:
            yield step
            self.add(1)
