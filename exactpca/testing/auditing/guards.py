"""Keeps the function under audit from doing harm that no timeout could undo."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

_SPARE_MEMORY = 1 << 30
"""Hundreds of times what the largest input needs."""


class _FiniteOnly:
    """Stands in for numpy's LAPACK bindings."""

    def __init__(self, bindings: Any) -> None:
        self._bindings = bindings

    def __getattr__(self, name: str) -> Any:
        routine = getattr(self._bindings, name)

        def checked(A: Any, *arguments: Any, **options: Any) -> Any:
            if np.isinf(A).any():
                raise np.linalg.LinAlgError("the SVD of a matrix with an infinite entry does not converge")
            return routine(A, *arguments, **options)

        return checked if name.startswith(("svd", "lstsq")) else routine


@contextmanager
def finite_svd() -> Iterator[None]:
    """numpy's SVD refuses a NaN, but loops for ever on an infinity, in compiled code that no signal interrupts.

    Wrong code makes one by any division by zero. If numpy moves its bindings, this does nothing.
    """
    names = vars(sys.modules.get("numpy.linalg._linalg", sys))
    if (bindings := names.get("_umath_linalg")) is None:
        yield
        return
    names["_umath_linalg"] = _FiniteOnly(bindings)
    try:
        yield
    finally:
        names["_umath_linalg"] = bindings


def limit_memory() -> None:
    """On Linux, let this process grow only so far beyond its present size."""
    with suppress(ImportError, OSError, ValueError):
        import resource  # Windows has none

        used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + _SPARE_MEMORY, resource.getrlimit(resource.RLIMIT_DATA)[1]))
