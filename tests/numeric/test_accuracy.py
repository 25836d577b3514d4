"""Hard data: the default route is as accurate as an SVD of the centred data."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info

import exactpca as ep
from exactpca import ExactPCAError, numeric
from exactpca.core.errors import VerificationError
from exactpca.numeric.rounding import LOSS

EPSILON = np.finfo(float).eps
CROSS = np.array([[1, 0], [-1, 0], [0, 2], [0, -2]] * 5)


def with_spectrum(n, p, values, seed=0):
    rng = np.random.default_rng(seed)
    U, V = (np.linalg.qr(rng.standard_normal((size, len(values))))[0] for size in (n, p))
    return U * values @ V.T


@pytest.mark.parametrize("repeats", [1, 30_000])
@pytest.mark.parametrize(
    ("offset", "dtype"), [(1e8, "f8"), (1e15, "f8"), (1e6, "f4"), (2**62, "i8"), (2**63 + 9, "u8"), (200, "u1")]
)
def test_an_offset_costs_nothing(offset, dtype, repeats):
    X = np.tile((CROSS.astype(object) + offset).astype(dtype), (repeats, 1))
    assert np.allclose(numeric.pca(X).variances, [2, 0.5], rtol=1e-13, atol=0)
    assert np.allclose(numeric.covariance(X), [[0.5, 0], [0, 2]], rtol=0, atol=1e-13)
    assert np.allclose(numeric.center(X), np.tile(CROSS, (repeats, 1)), rtol=0, atol=1e-13)


@pytest.mark.parametrize("shape", [(300, 8), (9000, 8), (9, 8), (9, 60), (12, 20)])
@pytest.mark.parametrize("decades", [1, 2.3, 4, 8, 12])
def test_a_steep_spectrum(shape, decades):
    X = with_spectrum(*shape, np.logspace(0, -decades, 8)) + 3
    found, exact = numeric.pca(X, k=8), ep.pca(np.rint(X * 2.0**51).astype(np.int64), k=8).numeric()
    right = np.sqrt(exact.variances) / 2.0**51  # entries near 3 are multiples of 2⁻⁵¹, so this is the same data
    allowed = 8 * EPSILON * right[0] * np.sqrt(LOSS)
    assert np.abs(np.sqrt(found.variances) - right).max() < allowed
    assert found.verify()


@pytest.mark.parametrize("shape", [(200, 5), (6, 5)])
def test_columns_of_very_unequal_size_keep_every_variance(shape):
    X = np.random.default_rng(1).integers(-99, 99, shape) * 10.0 ** np.array([-12, 20, 0, -40, 6])
    found, exact = numeric.pca(X), ep.pca(X).numeric()
    assert np.allclose(found.variances, exact.variances, rtol=1e-10, atol=0)
    assert np.allclose(np.abs(found.components), np.abs(exact.components), atol=1e-10)


@pytest.mark.parametrize("shape", [(5000, 12), (12, 500)])
def test_lost_rank_gives_variances_of_zero(shape):
    found = numeric.pca(with_spectrum(*shape, [3, 2, 1]))
    assert np.count_nonzero(found.variances) == 3
    assert found.verify()


def test_a_sample_at_the_mean_adds_no_rank():
    X = np.array([[0.1, 0.7, -0.3, 0.2], [0.2, 0.4, 0.1, 0.3], [0.3, 0.1, 0.5, 0.4]])
    assert np.allclose(numeric.pca(X).components, ep.pca(X, k=3).numeric().components)


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_the_ends_of_the_range(scale):
    assert np.allclose(numeric.pca(CROSS * scale).variances / scale**2, [2, 0.5])
    assert np.allclose(numeric.correlation(CROSS * scale**2), np.eye(2))
    assert np.allclose(numeric.svd(CROSS * scale**2).singular_values / scale**2, np.sqrt([40, 10]))


def test_a_variance_past_the_range_is_refused():
    with pytest.raises(ExactPCAError, match="too large"):
        numeric.pca(CROSS * 1e200)


@pytest.mark.parametrize("n", [3, 49, 100_000])
def test_a_constant_column_with_an_inexact_mean(n):
    X = np.column_stack([np.arange(n), np.full(n, 0.1), np.arange(n) ** 2, np.arange(n) % 2])
    with pytest.raises(ExactPCAError, match="column 2 is constant"):
        numeric.correlation(X)
    with pytest.raises(ExactPCAError, match="column 2 is constant"):
        numeric.pca(X, standardize=True)
    assert not numeric.covariance(X)[1].any()


@pytest.mark.parametrize(
    "routine", [numeric.pca, numeric.covariance, numeric.center, numeric.svd, numeric.Gaussian.fit]
)
@pytest.mark.parametrize("shape", [(4000, 300), (3, 300)])
@pytest.mark.parametrize(("bad", "word"), [(np.nan, "NaN"), (-np.inf, "infinite")])
def test_nan_and_infinity_are_refused_with_their_place(routine, shape, bad, word):
    X = np.ones(shape)
    X[2, 6] = bad
    with pytest.raises(ExactPCAError, match=f"row 3, column 7 is {word}"):
        routine(X)


def test_a_sign_does_not_follow_rounding_noise():
    rng = np.random.default_rng(2)
    for _ in range(20):  # the first vector is (1, 1, 0)/√2, and its last entry comes out as noise of either sign
        X = rng.permutation(np.array([[3, 3, 0], [-3, -3, 0], [1, -1, 1], [-1, 1, -1]]) * 0.1 + rng.integers(9, size=3))
        assert np.allclose(numeric.pca(X).components[:, 0], [0.5**0.5, 0.5**0.5, 0])


def test_the_input_is_neither_changed_nor_kept():
    X = np.random.default_rng(3).standard_normal((4, 30))
    before, found = X.copy(), numeric.pca(X, center=False)
    assert np.array_equal(X, before)
    X[:] = 0
    assert np.allclose(pickle.loads(pickle.dumps(found)).covariance, before.T @ before / 4)


@pytest.mark.parametrize(
    "X", ["1 2; 3 6; 5 10", [["1", "4/2"], [3, 6], [5, 10]], pd.DataFrame([[1, 2], [3, 6.0], [5, 10]])]
)
def test_any_matrix_argument(X):
    assert np.allclose(numeric.pca(X).variances, [40 / 3, 0])


def test_whitened_scores_have_unit_covariance():
    X = with_spectrum(50, 4, [5, 2, 1])
    found = numeric.pca(X)
    assert np.allclose(numeric.covariance(found.whiten(X, 3)), np.eye(3))
    with pytest.raises(ExactPCAError, match="only 3 components"):
        found.whiten(X)


def test_verify_rejects_a_wrong_record():
    for found, field in (
        (numeric.pca(CROSS), "variances"),
        (numeric.svd(CROSS), "V"),
        (numeric.eigh("2 1; 1 2"), "values"),
    ):
        getattr(found, field)[0] *= 1 + 1e-9
        with pytest.raises(VerificationError):
            found.verify()


def test_callers_on_several_threads_leave_blas_as_it_was():
    X, before = np.tile(CROSS, (30_000, 1)), threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        assert np.allclose([found.variances for found in pool.map(numeric.pca, [X] * 8)], [2, 0.5])
    assert threadpool_info() == before
