"""The sizes below which floating point cannot tell a number from zero."""

from math import sqrt

import numpy as np

from exactpca.core.errors import ExactPCAError
from exactpca.laws.floats import EPSILON, Array

HALF_DIGITS = sqrt(EPSILON)
"""The largest noise that is ever ignored in a basis: a perturbation this size changes lengths by only ε."""

LOSS = 2.0**16
"""The largest ratio of two values of a spectrum at which a fast method is trusted with the smaller.

Its error is ε times the larger, so the smaller keeps 36 bits, or 11 digits. Past this a slower method is used.
"""


def resolution(size: int) -> float:
    """The error of a backward stable factorisation of this size, relative to the matrix's 2-norm.

    Rounding each entry moves a matrix by up to ε‖A‖_F ≤ √size·ε‖A‖₂, and a factorisation adds a few such errors.
    LAPACK's test ratios stay below 10 in practice and fail at 50, so values that differ by 10 of them can be
    taken for equal without failing a test.
    """
    return 10 * sqrt(size) * EPSILON


def binary_scale(A: Array, axis: int | None = None) -> Array:
    """The power of two just below the largest magnitude, or ½ for zeros. Dividing by it rounds nothing."""
    scale: Array = np.ldexp(0.5, np.frexp(np.abs(A).max(axis=axis))[1])
    return scale


def rescaled(values: Array, scale: Array, what: str) -> Array:
    """Values found for a scaled matrix, taken back to the original's units."""
    with np.errstate(over="ignore", invalid="ignore"):
        result: Array = values * scale
    if not np.isfinite(result).all():
        raise ExactPCAError(f"{what} too large for floating point; scale the input down or use the exact routines")
    return result
