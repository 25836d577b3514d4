"""One piece of work for each student, on every core when the class is large."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import TypeVar

from exactpca.core.progress import report

Job = TypeVar("Job")
Result = TypeVar("Result")

_BATCH = 8
_PER_PROCESS = 40
"""Starting a process costs about as much as marking this many students."""


def _serve_parent() -> None:
    """Ctrl-C is for the parent to handle. If the parent is killed, a worker would otherwise wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)  # sympy's many lasting objects are not worth scanning again and again

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()


def _all(work: Callable[[Job], Result], batch: list[Job]) -> list[Result]:
    return list(map(work, batch))


def _in_processes(work: Callable[[Job], Result], jobs: Iterator[Job], processes: int) -> Iterator[list[Result]]:
    """Only a few batches are under way at once, where `Executor.map` would hold the whole class."""
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _serve_parent)
    waiting: deque[Future[list[Result]]] = deque()
    try:
        while batch := list(islice(jobs, _BATCH)):
            waiting.append(pool.submit(_all, work, batch))
            if len(waiting) > 2 * processes:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(cancel_futures=True)


def spread(
    activity: str, work: Callable[[Job], Result], jobs: Iterable[Job], count: int, processes: int
) -> Iterator[Result]:
    """The results in the order of the jobs, with progress reported."""
    processes = min(processes, count // _PER_PROCESS)
    results = chain.from_iterable(_in_processes(work, iter(jobs), processes)) if processes > 1 else map(work, jobs)
    report(activity, 0, count)
    for done, result in enumerate(results, 1):
        report(activity, done, count)
        yield result
