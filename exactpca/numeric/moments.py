"""Centring, covariance and correlation in floating point."""

from typing import Literal

import numpy as np

from exactpca.core.conventions import Conventions, Samples
from exactpca.core.limits import FLOAT_ENTRIES
from exactpca.laws.floats import Array
from exactpca.numeric.rounding import rescaled
from exactpca.numeric.scatter import Data, Scatter, centered, read_data, scatter


def center(X: object, *, samples: Samples = "rows") -> Array:
    """The data less its mean, laid out as X is.

    >>> center([[1, 2], [3, 6]]).tolist()
    [[-1.0, -2.0], [1.0, 2.0]]
    """
    data, _, rows, _ = centered(read_data(X, Conventions(samples=samples)))
    rows = rescaled(rows, data.unit, "a centred value is")
    return rows if samples == "rows" else rows.T


def covariance(X: object, ddof: int = 0, samples: Samples = "rows") -> Array:
    """The covariance matrix, with divisor n − `ddof`.

    >>> covariance([[1e9 + 1, 2], [1e9 + 3, 6]]).tolist()
    [[1.0, 2.0], [2.0, 4.0]]
    """
    found = moments_of(X, Conventions(ddof=ddof, samples=samples))
    return covariance_from(found.gram, found.data)


def correlation(X: object, *, ddof: int = 0, samples: Samples = "rows", undefined: Literal[0] | None = None) -> Array:
    """The correlation matrix. A constant feature is refused, unless `undefined=0` makes its correlations 0.

    >>> correlation([[1, 6], [3, 2]]).round(9).tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    conventions = Conventions(ddof=ddof, samples=samples, undefined=undefined)
    return correlation_from(moments_of(X, conventions).gram, conventions)


def moments_of(X: object, conventions: Conventions) -> Scatter:
    data = read_data(X, conventions)
    FLOAT_ENTRIES.require(data.rows.shape[1] ** 2)
    return scatter(data)


def covariance_from(gram: Array, data: Data) -> Array:
    S: Array = gram / data.conventions.divisor(len(data.rows))
    if np.all(data.unit == 1):
        return S
    # Scaling by each side in turn cannot overflow early, and powers of two keep the matrix symmetric.
    return rescaled(rescaled(S, data.unit, "a covariance is"), data.unit[:, None], "a covariance is")


def correlation_from(gram: Array, conventions: Conventions) -> Array:
    squares = gram.diagonal().real
    lengths = standardizing_lengths(squares, conventions)
    R: Array = gram / np.outer(lengths, lengths)
    R /= np.maximum(np.abs(R), 1)
    np.fill_diagonal(R, squares > 0)
    return R


def standardizing_lengths(squares: Array, conventions: Conventions) -> Array:
    """The length of each centred column, and 1 for a constant column where that is allowed."""
    if conventions.undefined is None and not squares.all():
        raise conventions.constant_features(np.flatnonzero(squares == 0).tolist())
    return column_lengths(squares)


def column_lengths(squares: Array) -> Array:
    lengths: Array = np.sqrt(np.where(squares > 0, squares, 1))
    return lengths
