"""Makes a failing input smaller and plainer, for as long as it goes on failing.

Hypothesis is not used here: what it draws depends on the constants in whichever modules are loaded, so a seed would
not fix the report.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from exactpca.laws.floats import Array
from exactpca.testing.auditing.case import Case
from exactpca.testing.auditing.inputs import representable

_MOST_WORK = 200
"""In calls on a small matrix. Work is counted, not timed, so that reports repeat."""
_SMALL = 64
_DIGITS = (1, 2, 4, 8, 12)


def complexity(case: Case) -> tuple[float, ...]:
    """What shrinking lowers: the size, then the length in print, then the magnitudes."""
    A = case.A
    printed = sum(len(repr(x)) for x in A.ravel()[:_SMALL].tolist())
    return A.size, max(A.shape), case.by_columns, printed, float(np.abs(np.log2(np.abs(A[A != 0])) + 1).sum())


def shrink(case: Case, still_fails: Callable[[Case], bool]) -> None:
    """Try ever simpler inputs. The last that `still_fails` accepts is the simplest found."""
    work, tried = 0.0, set()
    least, start = complexity(case), 0
    while True:
        # After a success the search goes on from the same move, and starts over only when it has run through.
        for place, A in enumerate(_simpler(case)):
            if place < start or not A.size:
                continue
            A = representable(A, case.options, case.precision)
            if not np.isfinite(A).all():
                continue
            candidate = replace(case, A=A, by_columns=case.by_columns and place > 0)
            key = (A.shape, A.tobytes(), candidate.by_columns)
            if key in tried or complexity(candidate) >= least or not candidate.is_admissible:
                continue
            tried.add(key)
            work += max(1, min(A.shape) ** 2 / _SMALL)
            if work > _MOST_WORK:
                return
            if still_fails(candidate):
                start = place if A.shape == case.A.shape else 0
                case, least = candidate, complexity(candidate)
                break
        else:
            if not start:
                return
            start = 0


def _simpler(case: Case) -> Iterator[Array]:
    A, is_hermitian = case.A, case.options.task == "eigh"
    yield A
    for axis in (0,) if is_hermitian else (1, 0):
        for cut in _cuts(A.shape[axis]):
            smaller = np.delete(A, cut, axis)
            yield np.delete(smaller, cut, 1) if is_hermitian else smaller
    peak = np.abs(A).max() or 1.0
    decade = 10.0 ** np.floor(np.log10(peak))
    for most in (1, 2, 3, 9):
        yield np.round(A / peak * most)
    yield np.round(A)
    if case.options.takes_data:  # an offset stays large while the spread about it becomes plain
        spread = (A - A[0]) / (np.ptp(A, axis=0).max() or 1.0)
        for offset, most in product((0, *10.0 ** np.arange(2, 12)), (1, 2, 4)):
            yield np.round(spread * most) + offset
    yield np.round(A / peak * 2) * decade
    for digits in _DIGITS:
        yield _rounded(A, digits)
    for i, j in np.ndindex(A.shape if A.size <= _SMALL else (0, 0)):
        x = A[i, j]
        plain: tuple[Any, ...] = (0, 1, -1, 2, abs(x), x.real, np.round(x), np.trunc(x.real / 2), np.round(A[0, j]))
        for value in (*plain, *(_rounded(x, digits) for digits in _DIGITS)):
            changed = A.copy()
            changed[i, j] = value
            if is_hermitian:
                changed[j, i] = np.conj(value)
            yield changed


def _cuts(length: int) -> Iterator[slice]:
    """Runs to delete, long ones first. Only a few of each length, so that a long input shrinks by bisection."""
    width = length // 2
    while width:
        yield from (slice(max(end - width, 0), end) for end in range(length, 0, -width)[: 2 if length > _SMALL else 12])
        width //= 2


def _rounded(A: Array, digits: int) -> Array:
    """Each entry to so many significant decimal digits."""
    rounded: Array = np.vectorize(lambda x: type(x)(f"{x:.{digits - 1}e}"), otypes=[A.dtype])(A)
    return rounded
