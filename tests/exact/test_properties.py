"""The exact engine against the laws, and against mpmath and numpy. Low ranks and ties are drawn on purpose."""

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import exactpca as ep
from exactpca.testing import laws, strategies

DIGITS = 30
every_kind = pytest.mark.parametrize("entries", ["integers", "rationals", "surds", "complex"])
quick = settings(max_examples=15)


def draw_matrix(data, entries, *, square=False, least=1):
    """Irrational entries double the degree of every root, so their matrices are kept smaller."""
    m, n = data.draw(strategies.shapes(least, 4 if entries in ("integers", "rationals") else 3))
    return data.draw(strategies.matrices((m, m if square else n), entries=entries, exact=True))


def in_mpmath(matrix):
    return mpmath.matrix([[mpmath.mpmathify(sympy.N(x, mpmath.mp.dps)) for x in row] for row in matrix.tolist()])


def assert_close(values, reference):
    found = in_mpmath(sympy.Matrix(values))
    assert len(found) == len(reference)
    assert mpmath.norm(found - mpmath.matrix(reference)) <= mpmath.mpf(10) ** -DIGITS * (1 + mpmath.norm(found))


@every_kind
@quick
@given(data=st.data(), form=st.sampled_from(["full", "thin", "compact"]))
def test_svd(entries, data, form):
    A = draw_matrix(data, entries)
    result = ep.svd(A, form=form)
    laws.assert_svd(A, result.U, result.Sigma, V=result.V)
    assert result.verify()
    assert result.rank == A.to_DM(extension=True).rank()
    with mpmath.workdps(2 * DIGITS):
        assert_close(result.singular_values, list(mpmath.svd(in_mpmath(A), compute_uv=False)))
    rounded = result.numeric()
    laws.assert_svd(np.array(A, complex), rounded.U, rounded.Sigma, V=rounded.V)


@every_kind
@quick
@given(data=st.data())
def test_eigh(entries, data):
    A = data.draw(strategies.symmetric_matrices(st.integers(1, 4), entries=entries, exact=True))
    result = ep.eigh(A)
    laws.assert_eigh(A, result.values, result.vectors)
    laws.assert_decreasing(result.values)
    for vector in result.vectors.T.tolist():
        laws.assert_nonnegative([entry for entry in vector if entry != 0][-1])
    with mpmath.workdps(2 * DIGITS):
        assert_close(result.values, sorted(mpmath.eigh(in_mpmath(A), eigvals_only=True), reverse=True))


@every_kind
@quick
@given(data=st.data(), values=strategies.spectra(4))
def test_a_planted_spectrum_is_found(entries, data, values):
    A = data.draw(strategies.matrices((5, 4), singular_values=values, entries=entries, exact=True))
    assert ep.svd(A).singular_values == values
    S = data.draw(strategies.symmetric_matrices(eigenvalues=values, entries=entries, exact=True))
    assert ep.eigh(S).values == ep.eig(S).values == values


@every_kind
@quick
@given(data=st.data())
def test_a_gram_matrix_has_the_squared_singular_values(entries, data):
    A = draw_matrix(data, entries)
    for gram in ((A.H * A).expand(), (A * A.H).expand()):
        values = ep.eigh(gram).values
        laws.assert_nonnegative(values)
        laws.assert_variances_from_singular_values(values, ep.svd(A).singular_values, 1)


@every_kind
@quick
@given(data=st.data())
def test_cayley_hamilton(entries, data):
    A = draw_matrix(data, entries, square=True)
    value = sympy.zeros(A.rows)
    for coefficient in ep.charpoly(A).all_coeffs():
        value = (value * A + coefficient * sympy.eye(A.rows)).expand()
    assert value == sympy.zeros(A.rows)


@every_kind
@quick
@given(data=st.data())
def test_eig_gives_the_trace_and_the_determinant(entries, data):
    A = draw_matrix(data, entries, square=True)
    result = ep.eig(A)
    laws.assert_equal(sympy.Add(*result.values), A.trace())
    laws.assert_equal(sympy.Mul(*result.values), A.det(method="berkowitz"))
    if result.is_diagonalizable:
        laws.assert_eigenpairs(A, result.values, result.vectors)
    assert np.linalg.matrix_rank(np.array(result.vectors.evalf(), complex)) == result.vectors.cols
    assert result.verify()


@every_kind
@quick
@given(data=st.data(), ddof=st.integers(0, 1))
def test_covariance(entries, data, ddof):
    X = draw_matrix(data, entries, least=2)
    S = ep.covariance(X, ddof=ddof)
    laws.assert_positive_semidefinite(S)
    laws.assert_covariance(X, S, ddof=ddof)
    laws.assert_gram_identity(X, S, ep.pca(X).mean, ddof=ddof)
    assert ep.covariance(X.T, ddof=ddof, samples="columns") == S
    floats = np.array(X, complex)
    # numpy conjugates the second factor of each product, and the engine the first.
    laws.assert_covariance(floats, np.atleast_2d(np.cov(floats.T, ddof=ddof)).conj(), ddof=ddof)
    laws.assert_covariance(floats, np.array(S, complex), ddof=ddof)


@every_kind
@quick
@given(data=st.data())
def test_correlation(entries, data):
    X = draw_matrix(data, entries, least=2)
    if any(len(set(column)) == 1 for column in X.T.tolist()):
        with pytest.raises(ep.ExactPCAError, match="constant"):
            ep.correlation(X)
        return
    R = ep.correlation(X)
    laws.assert_correlation_bounds(R)
    laws.assert_equal(np.array(R, complex), np.corrcoef(np.array(ep.center(X), complex).T).conj())


@every_kind
@quick
@given(data=st.data(), ddof=st.integers(0, 1))
def test_pca(entries, data, ddof):
    X = draw_matrix(data, entries, least=2)
    result = ep.pca(X, ddof=ddof)
    laws.assert_pca(X, result.variances, result.components, ddof=ddof)
    laws.assert_maximal_variance(X, result.components[:, :1])
    laws.assert_uncorrelated(result.transform(X), result.variances, ddof=ddof)
    singular = ep.svd(ep.center(X)).singular_values
    laws.assert_variances_from_singular_values(result.variances, singular, X.rows, ddof=ddof)
    laws.assert_equal(result.reconstruct(X, X.cols), X)


@quick
@given(strategies.data_sets(exact=True) | strategies.data_sets(variances=[3, 3, "1/3"], exact=True))
def test_planted_moments_are_found(data):
    result = ep.pca(data.X)
    assert (result.mean, result.covariance, result.variances) == (data.mean, data.covariance, data.variances)


@every_kind
@quick
@given(data=st.data())
def test_invariance(entries, data):
    X = draw_matrix(data, entries, least=2)
    shift = data.draw(strategies.matrices((1, X.cols), entries=entries, exact=True)) * 10**9
    Q = data.draw(strategies.orthogonal_matrices(X.cols, entries=entries, exact=True))
    for function in (ep.covariance, lambda X: ep.pca(X).variances):
        laws.assert_shift_invariant(function, X, shift)
        laws.assert_rotation_invariant(function, X, Q)
        laws.assert_row_order_invariant(function, X, data.draw(st.permutations(range(X.rows))))
    laws.assert_rotation_invariant(lambda A: ep.svd(A).singular_values, X, Q)
