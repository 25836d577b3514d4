"""A large matrix argument as one array of machine numbers, where that changes no entry's meaning."""

from itertools import chain
from typing import Any

_FEWEST_ENTRIES = 4000
"""Fewer are read one at a time in less than it takes to load numpy."""


def bulk_array(A: Any) -> Any:
    """An array of integers or finite floats. None if the argument is small, or its entries must be read singly.

    >>> bulk_array([[1, 0.5]] * 5000).dtype, bulk_array([[2**60 + 1, 0.5]] * 5000)
    (dtype('float64'), None)
    """
    is_nested = isinstance(A, list | tuple) and bool(A) and all(isinstance(row, list | tuple) for row in A)
    shape: Any = (len(A), len(A[0])) if is_nested else getattr(A, "shape", ())
    if len(shape) != 2 or shape[0] * shape[1] < _FEWEST_ENTRIES:
        return None
    if is_nested:
        types = {kind.__name__.lower() for kind in set(map(type, chain.from_iterable(A)))}
    elif hasattr(A, "dtypes") or hasattr(A, "dtype"):
        types = {str(kind).lower() for kind in (A.dtypes if hasattr(A, "dtypes") else [A.dtype])}
    else:
        return None
    from exactpca.inputs.floats import machine_array, require_finite

    array = machine_array(A)
    if array is None or array.dtype.kind == "c":
        return None
    if array.dtype.kind == "f":
        # Widening changes the shortest decimal of a float32, and rounds an integer past 2⁵³.
        are_kept = all(kind in ("float", "float64") or kind.startswith(("int", "uint")) for kind in types)
        if len(types) > 1 and not (are_kept and array.itemsize == 8):
            return None
        require_finite(array)
        if any("int" in kind for kind in types) and max(array.max(), -array.min()) >= 2**53:
            return None
    return array
