"""Sums over the rows of a tall array, a cache-sized block at a time, on every core."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from exactpca.laws.floats import Array

Result = TypeVar("Result")

_BLOCK_ENTRIES = 2**16
"""Half a megabyte of doubles, which a core's own cache holds."""
_FEWEST_ROWS = 2048
"""With fewer rows, adding up the p×p products would take a share of the time that shows."""
_ENTRIES_A_THREAD = 2**19
"""About a millisecond of work, which repays starting a thread."""
_WIDEST = 1024
"""Past this width BLAS keeps its own threads busy, and a p×p sum for each of ours would take much memory."""
_blas_setting = Lock()


def block_rows(X: Array) -> int:
    return min(len(X), max(_BLOCK_ENTRIES // X.shape[1], _FEWEST_ROWS))


def blocks(X: Array, rows: int) -> Iterator[Array]:
    return (X[start : start + rows] for start in range(0, len(X), rows))


def over_stripes(X: Array, work: Callable[[Array], Result]) -> list[Result]:
    """The results of `work` on consecutive stripes of the rows, one for each core that is worth using."""
    threads = min(X.size // _ENTRIES_A_THREAD, len(X) // _FEWEST_ROWS) if X.shape[1] <= _WIDEST else 1
    if threads < 2:
        return [work(X)]
    from concurrent.futures import ThreadPoolExecutor

    # BLAS splits a thin product badly, so each core gets whole products. Its thread count belongs to the process,
    # and the lock keeps two callers from restoring each other's setting.
    with _blas_setting:
        allowed = max((library["num_threads"] for library in _blas().info()), default=os.cpu_count() or 1)
        threads = min(threads, allowed)
        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, blocks(X, -(-len(X) // threads))))


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
