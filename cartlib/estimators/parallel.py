"""Spreading long work over threads or a cluster, and showing its progress."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import starmap
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

CORES = os.cpu_count() or 1
PATIENCE = 3.0  # seconds of work before a progress bar appears


def in_threads(run: Any, tasks: Sequence[Any], n_jobs: int, report: Any = lambda: None) -> None:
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


def spread(run: Any, tasks: Iterable[Any], n_tasks: int, n_jobs: int, unit: str) -> Iterator[Any]:
    """Results of independent tasks, in order: on threads, or on the joblib backend selected."""
    results: Iterable[Any] = starmap(run, tasks)
    if n_jobs > 1:
        lazy = get_active_backend(prefer="threads")[0].supports_return_generator
        parallel = Parallel(n_jobs, prefer="threads", return_as="generator" if lazy else "list")
        results = parallel(delayed(run)(*task) for task in tasks)
    with Progress(n_tasks, unit) as progress:
        for result in results:
            yield result
            progress.add(1)


class Progress(ExitStack):
    """A bar that appears only for long work. Set TQDM_DISABLE=1 to hide it."""

    def __init__(self, total: int, unit: str, wanted: bool = True) -> None:
        super().__init__()
        self.total, self.unit, self.wanted = total, unit, wanted
        self.done, self.began = 0, 0.0
        self.bar: Any = None

    def add(self, more: int) -> None:
        self.done += more
        self.began = self.began or time.monotonic()  # after the first step, which may compile
        if self.bar is not None:
            self.bar.update(more)
        elif self.wanted and time.monotonic() - self.began >= PATIENCE:
            from tqdm import tqdm

            self.bar = tqdm(total=self.total, initial=self.done, unit=self.unit, leave=False)
            self.callback(self.bar.close)
