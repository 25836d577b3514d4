"""Whether a problem tells: whether each usual mistake gives another answer than the right one.

The floats here are rounded from exact values, so they are the same on every machine.
"""

from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpq_mat

from exactpca.algebra.expressions import to_matrix
from exactpca.core.mistakes import Mistake
from exactpca.exact.eigen import eig
from exactpca.problems.fitness import scatter
from exactpca.problems.frames import Rows, transposed
from exactpca.problems.request import DATA, GENERAL, SINGULAR, Request
from exactpca.tasks.question import Question
from exactpca.tasks.slips import Recipe, recipes

_VISIBLE = 0.0317
"""A difference that survives rounding to two decimals. It is no ratio of small integers, so no value falls on it."""
_NOISE = 1e-9
"""Far above the rounding of a few float operations, and far below any non-zero value of a problem this small."""
_FARTHEST = 9.01
"""The squared Mahalanobis distance of a point, at most."""


def _floats(matrix: Any) -> Any:
    return np.array(matrix.tolist(), dtype=object).astype(float)


def _differ(first: Any, second: Any) -> bool:
    return bool(first.shape != second.shape or np.abs(first - second).max() > _VISIBLE * np.abs(first).max())


def _followed(X: Rows, recipe: Recipe, request: Request, correlation: bool) -> Any:
    """`X` has its true samples in its rows."""
    taken = X if recipe.samples == request.conventions.samples else transposed(X)
    S = _floats(scatter(taken, center=recipe.center)) / recipe.divisor(len(taken))
    scales = np.outer(S.diagonal(), S.diagonal()) ** (0.5 if recipe.rooted else 1)
    return S / np.where(scales, scales, 1) if correlation else S


def _recipes_differ(X: Rows, request: Request, *, correlation: bool) -> bool:
    right, *wrong = recipes(request.conventions, correlation=correlation)
    due = _followed(X, right, request, correlation)
    for recipe in wrong:
        is_same = correlation or recipe.divisor(len(X)) == right.divisor(len(X))
        if is_same and recipe.mistakes == (Mistake.WRONG_DIVISOR,):
            continue  # the divisor cancels in a correlation, and for two samples n − 1 is no division
        found = _followed(X, recipe, request, correlation)
        if not _differ(due, found):
            return False
        if request.task == "pca" and due.shape == found.shape and not _differ(*map(np.linalg.eigvalsh, (due, found))):
            return False
    return True


def _is_turned_by(G: Any, vectors: Any) -> Any:
    """For each column, whether it is plainly no eigenvector of G."""
    units = vectors / np.linalg.norm(vectors, axis=0)
    images = G @ units
    across = images - units * (units.conj() * images).sum(axis=0)
    return np.linalg.norm(across, axis=0) > _VISIBLE * np.linalg.norm(images, axis=0) + _NOISE


def _transposing_shows(G: Any, vectors: Any) -> bool:
    return vectors.shape[0] != vectors.shape[1] or bool(_is_turned_by(G, vectors.T).any())


def _needs_gram_schmidt(G: fmpq_mat) -> bool:
    """Whether row reduction leaves a basis of some eigenspace that is not yet orthogonal."""
    vectors = eig(G.tolist()).numeric().vectors
    return any(abs(v @ w) > _NOISE for v, w in combinations(vectors.T, 2))


def _eigenvectors_tell(G: fmpq_mat, vectors: Any, request: Request) -> bool:
    repeats = request.multiplicity > 1 or request.width - request.rank > 1
    return _transposing_shows(_floats(G), vectors) and (not repeats or _needs_gram_schmidt(G))


def _svd_tells(A: Rows, request: Request, question: Question) -> bool:
    svd, rank = question.svd.numeric(), request.rank
    values = np.array(svd.singular_values[:rank])
    if np.abs(values - 1).min() < _VISIBLE:  # σ would be λ
        return False
    # Found by itself from AAᵀ, each u would end in a positive entry as each v does.
    if all(u[np.abs(u) > _NOISE][-1] > 0 for u in svd.U.T[:rank]):
        return False
    if request.task == "low-rank" and values[(question.k or 1) - 1] - values[question.k] < _VISIBLE:
        return request.multiplicity == rank
    return _eigenvectors_tell(scatter(A, center=False), svd.V, request)


def _pca_tells(X: Rows, request: Request, question: Question) -> bool:
    conventions, components = request.conventions, question.pca.numeric().components
    if conventions.center and not _is_turned_by(_floats(scatter(X, center=False)), components)[0]:
        return False
    return _eigenvectors_tell(scatter(X, center=conventions.center), components, request)


def _gaussian_tells(S: Any, request: Request, question: Question) -> bool:
    """d differs from d², det Σ from its root, and Σ⁻¹ from Σ and from its diagonal. The density is not tiny."""
    if np.linalg.eigvalsh(S).min() < _NOISE or abs(np.linalg.det(S) - 1) < _VISIBLE:
        return False
    if "point" in request.options or "mean" in request.options:
        return True  # they are the teacher's own
    mean, point = (
        _floats(to_matrix(vector)).ravel() for vector in (question.mean, question.point) if vector is not None
    )
    offset, inverse = point - mean, np.linalg.inv(S)
    square = offset @ inverse @ offset
    others = (0, 1, offset @ S @ offset, offset @ (offset / S.diagonal()), point @ inverse @ point)
    return bool(square < _FARTHEST and all(abs(square - other) > _VISIBLE for other in others))


def tells(A: Rows, request: Request, question: Question, room: int) -> bool:
    task = request.task
    if task in DATA or task == "worksheet":
        X = request.samples_of(A)
        # A worksheet of rank 1 has correlations of ±1 whether it is centred or not.
        correlates = request.rank > 1 if task == "worksheet" else task == "correlation"
        correlates = correlates or request.conventions.standardize
        if not all(_recipes_differ(X, request, correlation=kind) for kind in {False, correlates}):
            return False
    if task in SINGULAR:
        return _svd_tells(A, request, question)
    if task == "pca":
        return request.conventions.standardize or _pca_tells(A, request, question)
    if task in GENERAL:
        vectors = question.eigen.numeric().vectors
        is_small = request.quadratic or np.abs(vectors).max() <= room // 2
        return is_small and _transposing_shows(np.array(A), vectors)
    if task == "eigh":
        return _eigenvectors_tell(fmpq_mat(A), question.eigen.numeric().vectors, request)
    return task != "gaussian" or _gaussian_tells(np.array(A), request, question)
