"""The sign and basis conventions in floating point. Every routine takes them from here.

Row reduction gives a subspace one basis vector for each free variable, whose last non-zero entry is at that
variable. Gram-Schmidt keeps those places. So the conventional basis is the one orthonormal basis that is in echelon
form when read from the bottom, and rotations alone can reach it.
"""

from collections.abc import Iterator

import numpy as np

from exactpca.laws.floats import FLOATS, Array
from exactpca.numeric.rounding import HALF_DIGITS

_BLOCK = 128
"""Rows that `complement` takes at a time: enough for matrix products to run at full speed."""


def phases(entries: Array) -> Array:
    """The signs of non-zero numbers, real or complex."""
    result: Array = entries / np.abs(entries)
    return result


def last_nonzero(vectors: Array, noise: Array | float) -> Array:
    """The row of each column's last entry that stands above the noise."""
    sizes = np.abs(vectors)
    clear = sizes > np.minimum(noise, sizes.max(axis=0) / 2)
    rows: Array = len(vectors) - 1 - clear[::-1].argmax(axis=0)
    return rows


def orthonormalize(A: Array, noise: Array | float) -> tuple[Array, list[int]]:
    """Gram-Schmidt on columns of length about 1, each known to within `noise`, and the columns that it kept."""
    m, n = A.shape
    Q, R = np.linalg.qr(A[:, :m])
    if np.all(np.abs(R.diagonal()) > HALF_DIGITS):
        return Q * phases(R.diagonal()), list(range(min(m, n)))
    Q, inverse = np.zeros(Q.shape, A.dtype, order="F"), np.zeros(R.shape[:1] * 2, A.dtype)
    kept: list[int] = []
    for j in range(n):
        k = len(kept)
        along = (A[:, j].conj() @ Q[:, :k]).conj()
        rest = A[:, j] - Q[:, :k] @ along
        rest -= Q[:, :k] @ (rest.conj() @ Q[:, :k]).conj()  # a second pass restores orthogonality
        length = np.linalg.norm(rest)
        weights = inverse[:k, :k] @ along
        # A combination of the kept columns inherits their noise, times its weights.
        if length > min(noise * (1 + np.abs(weights).sum()), HALF_DIGITS):
            Q[:, k], inverse[:k, k], inverse[k, k] = rest / length, -weights / length, 1 / length
            kept.append(j)
            if len(kept) == len(inverse):
                break
    return Q[:, : len(kept)], kept


def echelon_rotation(Q: Array, noise: float) -> tuple[Array, list[int]]:
    """The unitary matrix that turns orthonormal columns into the conventional basis, and its free variables."""
    rotation, kept = orthonormalize(FLOATS.adjoint(Q[::-1]), noise)
    return rotation[:, ::-1], [len(Q) - 1 - row for row in reversed(kept)]


def ties(values: Array, errors: Array) -> Iterator[slice]:
    """The runs of two or more decreasing values that lie within the error of their first."""
    end = 0
    for start in np.flatnonzero(values[:-1] - values[1:] <= errors[:-1]).tolist():
        if start >= end:
            end = start + int(np.count_nonzero(values[start] - values[start:] <= errors[start]))
            yield slice(start, end)


def settle(
    values: Array, errors: Array, vectors: Array, partners: Array | None = None, blur: Array | float = 1.0
) -> None:
    """Turn orthonormal vectors, and their partners with them, into the conventional ones, in place.

    `values` decrease, and may go on past the last vector. A vector is known to within its value's error over the
    gap to the next distinct value (Davis and Kahan), and `blur` multiplies that entry by entry.
    """
    count = vectors.shape[1]
    steps = np.concatenate(([np.inf], values[:-1] - values[1:], [np.inf]))
    gaps = np.minimum(steps[:-1], steps[1:])
    runs = list(ties(values[:count], errors))
    for run in runs:
        gaps[run] = min(steps[run.start], steps[run.stop])
    noise = errors / np.maximum(gaps[:count], errors)
    signs = phases(vectors[last_nonzero(vectors, noise * blur), np.arange(count)]).conj()
    for matrix in (vectors, partners):
        if matrix is not None:
            matrix *= signs
    for run in runs:
        rotation, _ = echelon_rotation(vectors[:, run], noise[run.start])
        for matrix in (vectors, partners):
            if matrix is not None:
                matrix[:, run] = matrix[:, run] @ rotation


def complement(Q: Array, count: int, noise: float) -> Array:
    """The first `count` vectors of the conventional basis of all that is orthogonal to the orthonormal columns of Q.

    The vectors that end within the first rows depend on those rows alone. So the rows are taken a block at a time,
    with the earlier ones compressed to `span @ weights`, and the cost is that of writing the result.
    """
    size, rank = Q.shape
    noise = min(noise, HALF_DIGITS)
    basis = np.zeros((size, count), Q.dtype)
    span, weights = np.zeros((0, 0), Q.dtype), Q[:0]
    found = done = 0
    while found < count:
        held = len(weights)
        stop = min(size, done + rank - held + min(count - found, _BLOCK))
        block = np.vstack([weights, Q[done:stop]])
        frame, spanned = _split(block, noise)
        null = frame[:, spanned:]
        if null.size:
            null = (null @ echelon_rotation(null, noise)[0])[:, : count - found]
            basis[:stop, found : found + null.shape[1]] = np.vstack([span @ null[:held], null[held:]])
            found += null.shape[1]
        if found < count:
            span = np.vstack([span @ frame[:held, :spanned], frame[held:, :spanned]])
            weights, done = FLOATS.adjoint(frame[:, :spanned]) @ block, stop
    basis -= Q @ (FLOATS.adjoint(Q) @ basis)  # takes out what was ignored as noise
    return basis


def completed(Q: Array, columns: int, noise: float) -> Array:
    """Orthonormal columns, followed by conventional ones up to this many."""
    missing = columns - Q.shape[1]
    return np.hstack([Q, complement(Q, missing, noise)]) if missing > 0 else Q[:, :columns]


def make_rotation(Q: Array) -> bool:
    """Flip the last column of a unitary matrix whose determinant is −1, and tell whether that was done."""
    flip = Q.shape[0] == Q.shape[1] and bool(abs(np.linalg.slogdet(Q)[0] + 1) < HALF_DIGITS)
    if flip:
        Q[:, -1] *= -1
    return flip


def _split(block: Array, noise: float) -> tuple[Array, int]:
    """A unitary matrix whose first columns span those of the block, and how many they are."""
    frame, R = np.linalg.qr(block, mode="complete")
    if np.all(np.abs(R.diagonal()) > HALF_DIGITS):
        return frame, min(block.shape)
    frame, sizes, _ = np.linalg.svd(block)
    return frame, int(np.count_nonzero(sizes > noise))
