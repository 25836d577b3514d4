"""PCA in floating point: fast through a Gram matrix, and corrected wherever that has lost digits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from exactpca.core.conventions import Conventions, Samples, require_count
from exactpca.core.limits import FLOAT_ENTRIES
from exactpca.laws.floats import FLOATS, Array
from exactpca.numeric.bases import completed, make_rotation, settle
from exactpca.numeric.eigen import decreasing_eigh
from exactpca.numeric.moments import column_lengths, correlation_from, covariance_from, standardizing_lengths
from exactpca.numeric.pca_record import PCA
from exactpca.numeric.rounding import LOSS, rescaled, resolution
from exactpca.numeric.scatter import Data, Scatter, centered, read_data, scatter
from exactpca.numeric.singular import triplets


@dataclass(frozen=True)
class Axes:
    """The non-zero singular values of the centred data, their right vectors, and how well their span is known."""

    lengths: Array
    vectors: Array
    noise: float


def pca(
    X: object,
    ddof: int = 0,
    samples: Samples = "rows",
    standardize: bool = False,
    center: bool = True,
    *,
    k: int | None = None,
    rotation: bool = False,
    undefined: Literal[0] | None = None,
) -> PCA:
    """The first `k` principal components, or min(n, p) of them.

    >>> result = pca([[1e8 + 1, 0], [1e8 - 1, 0], [1e8, 2], [1e8, -2]])
    >>> result.variances.round(9), result.explained_ratio.round(9)
    (array([2. , 0.5]), array([0.8, 0.2]))
    """
    conventions = Conventions(
        ddof=ddof, samples=samples, standardize=standardize, center=center, rotation=rotation, undefined=undefined
    )
    data = read_data(X, conventions)
    n, p = data.rows.shape
    divisor = conventions.divisor(n)
    count = min(n, p) if k is None else require_count("k", k, 1, p)
    FLOAT_ENTRIES.require(p * count if count > n else 0)
    covariance: Array | Callable[[], Array]
    if n > p:
        moments = scatter(data)
        data, mean, squares = moments.data, moments.mean, moments.gram.diagonal().real
        weights = _weights(data, squares)
        axes = _tall_axes(moments, weights, _blur(data, mean, squares))
        covariance = _matrix(moments.gram, data)
    else:
        data, mean, rows, squares = centered(data)
        weights = _weights(data, squares)
        axes = _wide_axes(rows if np.all(weights == 1) else rows * weights, center, count, _blur(data, mean, squares))
        covariance = partial(_matrix_of_rows, Data(rows, 0.0, data.unit, conventions))
    lengths = np.zeros(count)
    lengths[: len(axes.lengths)] = axes.lengths[:count]
    with np.errstate(over="ignore"):
        deviations = lengths if standardize else lengths / np.sqrt(divisor) * data.unit.max()
    components = completed(axes.vectors, count, axes.noise)
    if rotation:
        make_rotation(components)
    return PCA(
        mean=mean,
        covariance=covariance,
        variances=rescaled(deviations, deviations, "a variance is"),
        components=components,
        explained_ratio=lengths**2 / (squares @ weights**2 or 1),
        scale=np.where(squares > 0, np.sqrt(squares / divisor) * data.unit, 1) if standardize else None,
        conventions=conventions,
    )


def root(gram: Array) -> Array:
    """A matrix F with F*F = gram, each entry to within ε times the lengths of its two columns."""
    lengths = column_lengths(gram.diagonal().real)
    unit_gram = gram / np.outer(lengths, lengths)
    try:
        factor = FLOATS.adjoint(np.linalg.cholesky(unit_gram))
    except np.linalg.LinAlgError:
        values, vectors = decreasing_eigh(unit_gram)
        factor = np.sqrt(np.maximum(values, 0))[:, None] * FLOATS.adjoint(vectors)
    scaled: Array = factor * np.sqrt(np.maximum(gram.diagonal().real, 0))
    return scaled


def _weights(data: Data, squares: Array) -> Array:
    """What each centred column is multiplied by before the SVD."""
    if data.conventions.standardize:
        return 1 / standardizing_lengths(squares, data.conventions)
    weights: Array = data.unit / data.unit.max()
    return weights


def _blur(data: Data, mean: Array, squares: Array) -> float:
    """How many times coarser than ε the centred entries are known: 100.1 is rounded by 100ε, however small its spread.

    It widens only what the sign rule takes for zero, and is capped so that this stays far below any ordinary entry.
    """
    offsets = np.abs(mean) / data.unit * np.sqrt(len(data.rows)) / np.where(squares > 0, np.sqrt(squares), np.inf)
    return float(min(1 + offsets.max(), np.sqrt(LOSS)))


def _matrix(gram: Array, data: Data) -> Array:
    return correlation_from(gram, data.conventions) if data.conventions.standardize else covariance_from(gram, data)


def _matrix_of_rows(data: Data) -> Array:
    FLOAT_ENTRIES.require(data.rows.shape[1] ** 2)
    return _matrix(FLOATS.adjoint(data.rows) @ data.rows, data)


def _tall_axes(moments: Scatter, weights: Array, blur: float) -> Axes:
    gram = moments.gram * np.outer(weights, weights)
    live = np.flatnonzero(moments.gram.diagonal())
    if not len(live):
        return Axes(np.zeros(0), gram[:, :0], 0.0)
    values, vectors = _eigh_within(gram, live)
    if values[-1] * LOSS > values[0]:
        return _settled(values, vectors, blur)
    # Columns of unequal size cost nothing once they are scaled. Only nearly dependent ones need a second pass.
    lengths = column_lengths(moments.gram.diagonal().real)
    values, vectors = _eigh_within(moments.gram / np.outer(lengths, lengths), live)
    factor = _refined_root(moments, lengths, values, vectors) @ FLOATS.adjoint(vectors)
    found = triplets(factor * (lengths * weights), blur, by_rows=False)
    return Axes(found.values, found.V, found.noise)


def _eigh_within(gram: Array, live: Array) -> tuple[Array, Array]:
    """The eigenpairs that lie within these coordinates, outside which the matrix is zero."""
    if len(live) == len(gram):
        return decreasing_eigh(gram)
    vectors = np.zeros((len(gram), len(live)), gram.dtype)
    values, vectors[live] = decreasing_eigh(gram[np.ix_(live, live)])
    return values, vectors


def _refined_root(moments: Scatter, lengths: Array, values: Array, vectors: Array) -> Array:
    """A root of the scaled data's Gram matrix in the basis of its computed eigenvectors, as good as one from QR.

    The products of the data's weak directions are formed again from the data, where their error is relative to
    their own size. What that leaves unresolved is below √ε·√ε of the largest direction.
    """
    strong = int(np.count_nonzero(values * LOSS > values[0]))
    if strong == len(values):
        return np.diag(np.sqrt(values))
    basis = vectors / lengths[:, None]
    weak = np.ascontiguousarray(basis[:, strong:])

    def products(block: Array) -> Array:
        scores = np.dot(block, weak)
        return np.vstack([np.dot(FLOATS.adjoint(block), scores), np.dot(FLOATS.adjoint(scores), scores)])

    sums = moments.sum_over_blocks(products)
    gram = np.diag(values).astype(vectors.dtype)
    gram[:strong, strong:] = FLOATS.adjoint(basis[:, :strong]) @ sums[: len(basis)]
    gram[strong:, :strong] = FLOATS.adjoint(gram[:strong, strong:])
    gram[strong:, strong:] = sums[len(basis) :]
    return root(gram)


def _wide_axes(rows: Array, is_centered: bool, count: int, blur: float) -> Axes:
    n, p = rows.shape
    rank = n - is_centered  # centred rows sum to zero, and that lost dimension is no sign of lost digits
    if rank and p > 2 * n:
        values, left = decreasing_eigh(rows @ FLOATS.adjoint(rows))
        # Right vectors found from left ones are orthogonal to within ε·λ₁/λᵢ, and `verify` allows 60pε in all.
        if values[rank - 1] * min(LOSS, 10 * p) > values[0]:
            values = values[:rank]
            # Vectors after the first `count` matter only if they tie with it.
            needed = np.count_nonzero(values >= values[min(count, rank) - 1] - resolution(p) * values[0])
            vectors = FLOATS.adjoint(FLOATS.adjoint(left[:, :needed] / np.sqrt(values[:needed])) @ rows)
            return _settled(values, vectors, blur)
    found = triplets(rows, blur, by_rows=not is_centered)
    return Axes(found.values[:rank], found.V[:, :rank], found.noise)


def _settled(values: Array, vectors: Array, blur: float) -> Axes:
    """The axes from the positive eigenvalues of a Gram matrix and its leading eigenvectors."""
    size, count = vectors.shape
    error = resolution(len(values)) * values[0]
    settle(np.append(values, 0)[:size], np.full(count, error), vectors, blur=blur)
    return Axes(np.sqrt(values), vectors, blur * error / values[-1])
