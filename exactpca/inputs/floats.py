"""Any matrix argument as a numpy array."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactpca.core.errors import ExactPCAError

Array = NDArray[Any]


def machine_array(A: object) -> Array | None:
    """The argument as a 2-D array of machine numbers, uncopied if it is one. None if its entries must be read singly.

    >>> machine_array([1, 2]).shape, machine_array([["1/2"]])
    ((1, 2), None)
    """
    if isinstance(A, str | bytes):
        return None
    if isinstance(A, np.ma.MaskedArray) and A.mask.any():
        raise _refusal(np.atleast_2d(A.mask), "is masked")
    try:
        array = np.asarray(A.toarray() if hasattr(A, "toarray") else A)
    except (ValueError, TypeError):  # ragged rows, which the entry reader names
        return None
    if array.dtype.kind not in "biufc":
        return None
    if array.ndim > 2:
        raise ExactPCAError(f"a matrix has rows and columns, but this array has {array.ndim} dimensions")
    if array.size == 0:
        raise ExactPCAError("the matrix is empty")
    return np.atleast_2d(array)


def read_array(A: object) -> Array:
    """The argument as a 2-D array of any numeric type. Its entries may still be NaN or infinite."""
    array = machine_array(A)
    if array is not None:
        return array
    rows = import_module("exactpca.inputs.entries").read_entries(A)
    array = np.array([[_rounded(entry, i, j) for j, entry in enumerate(row)] for i, row in enumerate(rows)])
    return array if array.imag.any() else array.real.copy()


def read_floats(A: object) -> Array:
    """The argument as a new 2-D array of finite float64 or complex128 entries.

    >>> read_floats([[1, 2]])
    array([[1., 2.]])
    """
    array = read_array(A)
    with np.errstate(over="ignore"):
        floats = array.astype(float_type(array))
    require_finite(floats)
    return floats


def float_type(array: Array) -> type[np.inexact[Any]]:
    """The double-precision type that the array is computed in."""
    return np.complex128 if array.dtype.kind == "c" else np.float64


def require_finite(array: Array) -> None:
    """Refuse the first NaN or infinity of a matrix, by its place."""
    bad = ~np.isfinite(array)
    if bad.any():
        raise _refusal(bad, "is NaN" if np.isnan(array[bad][0]) else "is infinite")


def _refusal(bad: Array, fault: str) -> ExactPCAError:
    row, column = np.unravel_index(bad.argmax(), bad.shape)
    return ExactPCAError(f"the entry in row {row + 1}, column {column + 1} {fault}; fill it in or drop that sample")


def _rounded(entry: Any, row: int, column: int) -> complex:
    place = f"the entry in row {row + 1}, column {column + 1}"
    if getattr(entry, "is_open", False):
        raise ExactPCAError(f"{place} has a symbol, which has no floating-point value; use the exact routines")
    try:
        decide = import_module("exactpca.algebra.decide")
        value = complex(
            int(entry.p) / int(entry.q) if hasattr(entry, "q") else decide.to_complex(decide.approximate(entry))
        )
    except OverflowError:
        value = complex(np.inf)
    if not np.isfinite(value):
        raise ExactPCAError(f"{place} is too large for floating point; scale the matrix or use the exact routines")
    return value
