"""Data in and out of a fitted model, laid out as the user keeps it."""

import numpy as np

from exactpca.core.conventions import Conventions
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.floats import Array, read_floats


def is_flat(X: object) -> bool:
    """Whether the argument is one flat sequence of numbers."""
    shape = getattr(X, "shape", None)
    if shape is not None:
        return len(shape) < 2
    return isinstance(X, list | tuple) and bool(X) and not any(np.ndim(entry) for entry in X[:1])


def samples_in(X: object, p: int, conventions: Conventions) -> Array:
    """One sample of `p` features a row. A flat sequence is one sample."""
    data = read_floats(X)
    if conventions.samples == "columns" and not is_flat(X):
        data = data.T
    if data.shape[1] != p:
        raise ExactPCAError(
            f"each sample needs {p} features, one a {conventions.feature_name}, but these have {data.shape[1]}"
        )
    return data


def samples_out(rows: Array, X: object, conventions: Conventions) -> Array:
    """Rows laid out as the samples of X are."""
    if is_flat(X):
        return rows.ravel()
    return rows.T if conventions.samples == "columns" else rows
