"""Every field of a floating-point result agrees with the exact one, signs and bases included."""

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactpca as ep
from exactpca import numeric

CLOSE = 1e-9
"""Small integer matrices have gaps above 10⁻⁵ of their norm, so their vectors are known to 10⁻¹¹."""


@st.composite
def matrices(draw, most_rows=5, most_columns=5, square=False):
    """Small entries and products of thin factors, which make zeros, ties and lost rank common."""
    m = draw(st.integers(1, most_rows))
    n = m if square else draw(st.integers(1, most_columns))
    size, rng = draw(st.sampled_from([1, 2, 9])), np.random.default_rng(draw(st.integers(0, 2**32)))

    def block(*shape):
        return rng.integers(-size, size + 1, shape) * (rng.random(shape) < draw(st.sampled_from([1, 0.5])))

    A = block(m, n) if (rank := draw(st.integers(0, 3))) == 0 or size == 9 else block(m, rank) @ block(rank, n)
    return A + 1j * block(m, n) if draw(st.integers(0, 5)) == 5 else A


def agree(found, exact, *fields):
    for field in fields:
        ours, right = getattr(found, field), getattr(exact, field)
        assert np.shape(ours) == np.shape(right), field
        assert np.allclose(ours, right, rtol=CLOSE, atol=CLOSE), field
    assert found.verify()


def floats(matrix):
    return np.array(sympy.N(matrix, 20).tolist(), complex).reshape(matrix.shape)


@given(matrices(), st.sampled_from(["full", "thin", "compact"]), st.booleans())
def test_svd(A, form, rotation):
    found, exact = numeric.svd(A, form, rotation=rotation), ep.svd(A, form, rotation=rotation).numeric()
    agree(found, exact, "U", "Sigma", "V", "Vt", "rank", "singular_values")
    assert np.allclose(found.truncate(1), exact.truncate(1))


@given(matrices(square=True), st.booleans(), st.booleans())
def test_eigh(A, gram, rotation):
    S = A.conj().T @ A if gram else A.conj().T + A
    agree(numeric.eigh(S, rotation=rotation), ep.eigh(S, rotation=rotation).numeric(), "values", "vectors")


@given(matrices(square=True))
def test_eig(A):
    found, exact = numeric.eig(A), ep.eig(A).numeric()
    agree(found, exact, "values", "is_diagonalizable")
    # Floats have no denominators to clear, so each vector agrees up to a positive factor.
    assert np.allclose(*(P / np.linalg.norm(P, axis=0) for P in (found.vectors, exact.vectors)), atol=CLOSE)


@given(matrices(square=True))
def test_charpoly(A):
    assert np.allclose(numeric.charpoly(A), [complex(c) for c in sympy.Poly(ep.charpoly(A)).all_coeffs()], atol=1e-7)


@given(matrices(), st.booleans())
def test_gram_schmidt(A, complete):
    found, exact = numeric.gram_schmidt(A, complete), floats(ep.gram_schmidt(A, complete))
    assert found.shape == exact.shape
    assert np.allclose(found, exact, atol=CLOSE)


@given(matrices(8), st.sampled_from(["rows", "columns"]))
def test_moments(X, samples):
    for name, options in ("center", {}), ("covariance", {}), ("correlation", {"undefined": 0}):
        found, exact = (getattr(home, name)(X, samples=samples, **options) for home in (numeric, ep))
        assert np.allclose(found, floats(exact), atol=CLOSE), name


@pytest.mark.parametrize("shape", [(9, 4), (3, 9)])
@given(st.data(), st.booleans(), st.booleans(), st.sampled_from([0, 1000]))
def test_pca(shape, data, standardize, center, offset):
    X = data.draw(matrices(*shape)) + offset * center
    k = data.draw(st.integers(1, X.shape[1]))
    options = {"ddof": int(len(X) > 2), "standardize": standardize, "center": center, "undefined": 0, "k": k}
    found, exact = numeric.pca(X, **options), ep.pca(X, **options).numeric()
    agree(found, exact, "mean", "covariance", "variances", "components", "explained_ratio")
    assert np.allclose(found.reconstruct(X, 1), exact.reconstruct(X, 1))
    agree(numeric.pca(X.T, samples="columns", **options), exact, "variances", "components")


@given(matrices(8, 3))
def test_scores_and_filtering(X):
    found, exact = numeric.pca(X, k=X.shape[1]), ep.pca(X)
    assert np.allclose(found.transform(X), floats(exact.transform(X)), atol=CLOSE)
    assert np.allclose(found.reconstruct(X, 1), floats(exact.reconstruct(X, 1)), atol=CLOSE)
