"""Eigenvalue problems in floating point."""

from contextlib import nullcontext

import numpy as np

from exactpca.core.conventions import Conventions
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.floats import read_floats
from exactpca.laws.floats import FLOATS, TINY, Array
from exactpca.numeric.bases import echelon_rotation, make_rotation, settle
from exactpca.numeric.blocks import THIN, serial_blas
from exactpca.numeric.records import Eigen
from exactpca.numeric.rounding import binary_scale, rescaled, resolution

_SERIAL = 25
"""Up to this size LAPACK starts no threads."""


def charpoly(A: object) -> Array:
    """The coefficients of det(λI − A), highest power first, as `numpy.polyval` takes them.

    >>> charpoly([[2, 1], [1, 2]]).round(9)
    array([ 1., -4.,  3.])
    """
    matrix = _read_square(A)
    with np.errstate(all="ignore"):
        coefficients = np.poly(np.linalg.eigvals(matrix))
    is_real = matrix.dtype.kind == "f" or np.array_equal(matrix, FLOATS.adjoint(matrix))
    return rescaled(coefficients.real if is_real else coefficients, np.ones(1), "a coefficient is")


def eigh(A: object, *, rotation: bool = False) -> Eigen:
    """The eigenvalues and an orthonormal eigenbasis of a matrix that is symmetric or Hermitian to within rounding.

    >>> result = eigh([[1.5, 0.5], [0.5, 1.5]])
    >>> result.values.round(9), (result.vectors * 2**0.5).round(9).tolist()
    (array([2., 1.]), [[1.0, -1.0], [1.0, 1.0]])
    """
    conventions = Conventions(rotation=rotation)
    matrix = _read_square(A)
    scale = binary_scale(matrix)
    values, vectors = settled_eigh(hermitian_part(matrix / scale, "the matrix", "use eig"))
    if rotation:
        make_rotation(vectors)
    return Eigen(matrix, rescaled(values, scale, "an eigenvalue is"), vectors, True, conventions, is_orthonormal=True)


def eig(A: object) -> Eigen:
    """The eigenvalues, and the basis of each eigenspace that row reduction gives: each free variable is set to 1.

    Eigenvalues that a rounding error in A could join count as one, so a defective matrix is found to be so.

    >>> result = eig([[3, 1], [-1, 1]])
    >>> result.values.round(9), result.vectors.round(9).tolist(), result.is_diagonalizable
    (array([2., 2.]), [[-1.0], [1.0]], False)
    """
    from exactpca.numeric.eigenspaces import eigenspaces

    matrix = _read_square(A)
    scale = binary_scale(matrix)
    spaces = eigenspaces(matrix / scale)
    values = np.array([space.value for space in spaces for _ in range(space.multiplicity)])
    vectors = np.hstack([_row_reduced(space.basis, space.noise) for space in spaces])
    if not values.imag.any():
        values, vectors = values.real, vectors.real if matrix.dtype.kind == "f" else vectors
    return Eigen(matrix, rescaled(values, scale, "an eigenvalue is"), vectors, vectors.shape == matrix.shape)


def hermitian_part(A: Array, name: str, remedy: str) -> Array:
    """(A + A*)/2, for a matrix that differs from it by rounding at most."""
    skew = np.abs(A - FLOATS.adjoint(A))
    if skew.max() > resolution(len(A)) * np.abs(A).max():
        i, j = (int(index) + 1 for index in np.unravel_index(skew.argmax(), skew.shape))
        kind = "Hermitian" if A.dtype.kind == "c" else "symmetric"
        raise ExactPCAError(f"{name} is not {kind}: compare its entries ({i}, {j}) and ({j}, {i}); {remedy}")
    part: Array = (A + FLOATS.adjoint(A)) / 2
    return part


def decreasing_eigh(A: Array) -> tuple[Array, Array]:
    """LAPACK's eigenvalues and eigenvectors of a Hermitian matrix, largest first."""
    with serial_blas() if _SERIAL < len(A) <= THIN else nullcontext():
        values, vectors = np.linalg.eigh(A)
    return values[::-1].copy(), vectors[:, ::-1].copy()


def settled_eigh(A: Array) -> tuple[Array, Array]:
    values, vectors = decreasing_eigh(A)
    settle(values, np.full(len(A), max(resolution(len(A)) * np.abs(values).max(), TINY)), vectors)
    return values, vectors


def _row_reduced(basis: Array, noise: float) -> Array:
    _, free = echelon_rotation(basis, noise)
    reduced = np.linalg.solve(basis[free].T, basis.T).T
    reduced[free] = np.eye(len(free))
    return reduced


def _read_square(A: object) -> Array:
    matrix = read_floats(A)
    rows, columns = matrix.shape
    if rows != columns:
        raise ExactPCAError(f"only a square matrix has eigenvalues, and this one is {rows}×{columns}; use svd")
    return matrix
