"""The SVD and Gram-Schmidt in floating point."""

from dataclasses import dataclass

import numpy as np

from exactpca.core.conventions import Conventions, Form
from exactpca.core.limits import FLOAT_ENTRIES
from exactpca.inputs.floats import read_floats
from exactpca.laws.floats import FLOATS, TINY, Array
from exactpca.numeric.bases import completed, make_rotation, orthonormalize, settle
from exactpca.numeric.records import SVD
from exactpca.numeric.rounding import LOSS, binary_scale, rescaled, resolution


@dataclass(frozen=True)
class Triplets:
    """The non-zero singular values of a matrix, with their conventional vectors."""

    U: Array
    values: Array
    V: Array
    noise: float
    """How well the two null spaces are known."""


def svd(A: object, form: Form = "full", *, rotation: bool = False) -> SVD:
    """A = UΣV*. Singular values that rounding alone could explain are zero.

    >>> result = svd([[1, 2], [3, 6], [5, 10]])
    >>> result.rank, (result.singular_values**2).round(9), (result.V * 5**0.5).round(9).tolist()
    (1, array([175.,   0.]), [[1.0, -2.0], [2.0, 1.0]])
    """
    conventions = Conventions(form=form, rotation=rotation)
    matrix = read_floats(A)
    shortest = min(matrix.shape)
    if form == "full":
        FLOAT_ENTRIES.require(max(matrix.shape) ** 2)
    scale = binary_scale(matrix)
    found = triplets(matrix / scale)
    rank = len(found.values)
    left, right = {"full": matrix.shape, "thin": (shortest, shortest), "compact": (rank, rank)}[form]
    U, V = completed(found.U, left, found.noise), completed(found.V, right, found.noise)
    if rotation:
        if make_rotation(V) and right == rank:
            U[:, rank - 1] *= -1
        if left > rank:
            make_rotation(U)
    values = np.zeros(shortest)
    values[:rank] = rescaled(found.values, scale, "a singular value is")
    return SVD(matrix, U, values, V, rank, conventions)


def gram_schmidt(A: object, complete: bool = False) -> Array:
    """Orthonormal columns from those of A, in order, skipping dependent ones. `complete` extends them to a basis.

    >>> gram_schmidt([[3, 6], [4, 8]], complete=True).round(9)
    array([[ 0.6, -0.8],
           [ 0.8,  0.6]])
    """
    matrix = read_floats(A)
    size = len(matrix)
    if complete:
        FLOAT_ENTRIES.require(size**2)
    columns = matrix / binary_scale(matrix, axis=0)
    columns /= np.maximum(np.linalg.norm(columns, axis=0), 1)
    Q, kept = orthonormalize(columns, resolution(min(matrix.shape)))
    if not complete:
        return Q
    weakest = np.abs((Q.conj() * columns[:, kept]).sum(axis=0)).min(initial=1)
    return completed(Q, size, resolution(size) / weakest)


def triplets(A: Array, blur: float = 1.0, *, by_rows: bool = True) -> Triplets:
    """The SVD of a matrix with entries of ordinary size. `blur` says how much coarser than ε they are known.

    `by_rows` says that a small row is known to within ε of its own size. One left by cancellation is not.
    """
    unit = resolution(min(A.shape))
    U, values, Vt = np.linalg.svd(A, full_matrices=False)
    errors = np.full(len(values), max(unit * values[0], TINY))
    rank = int(np.count_nonzero(values > errors))
    entry_blur: Array | float = blur
    if values[-1] * LOSS < values[0] and (balanced := _balanced_spectrum(A, unit, by_rows)) is not None:
        # Perturbing each column, or each row, by ε of its own size moves each singular value by a factor of only
        # 1 ± ε·cond, where cond is that of the balanced matrix (Demmel and Veselić).
        U, values, Vt = _graded_svd(A)
        rank = min(len(balanced), int(np.count_nonzero(values)))
        errors = np.clip(unit * balanced[0] / balanced[-1] * values, TINY, errors)
        # Their bound on an entry of a vector falls with the ratio of its column's size to its singular value.
        with np.errstate(over="ignore"):
            ratios = np.maximum(np.abs(A).max(axis=0), TINY)[:, None] / values[:rank]
            entry_blur = blur * np.minimum(1, np.minimum(ratios * len(A), 1 / ratios))
    values[rank:] = 0
    U, V = U[:, :rank], FLOATS.adjoint(Vt[:rank])
    settle(np.append(values, 0)[: len(V)], errors[:rank], V, U, entry_blur)
    return Triplets(U, values[:rank], V, blur * errors[rank - 1] / values[rank - 1] if rank else 0.0)


def _balanced_spectrum(A: Array, unit: float, by_rows: bool) -> Array | None:
    """The non-zero singular values once columns, or rows, of very unequal size are made equal. None if none are."""
    spectra = []
    for matrix in (A, A.T) if by_rows else (A,):
        sizes = np.abs(matrix).max(axis=0)
        if sizes[sizes > 0].min() * LOSS < sizes.max():
            values = np.linalg.svd(matrix / binary_scale(matrix, axis=0), compute_uv=False)
            spectra.append(values[values > unit * values[0]])
    return max(spectra, key=lambda values: (len(values), values[-1] / values[0]), default=None)


def _graded_svd(A: Array) -> tuple[Array, Array, Array]:
    """Sorted rows, pivoted QR, then the QR iteration: small singular values keep their digits (Drmač, 2017)."""
    from scipy import linalg

    rows = np.argsort(-np.abs(A).max(axis=1), kind="stable")
    Q, R, columns = linalg.qr(A[rows], mode="economic", pivoting=True)
    V, values, Ut = linalg.svd(FLOATS.adjoint(R), full_matrices=False, lapack_driver="gesvd")
    return (Q @ FLOATS.adjoint(Ut))[np.argsort(rows)], values, FLOATS.adjoint(V[np.argsort(columns)])
