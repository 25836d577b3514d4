"""The values that a first course prints, by equality."""

import pickle

import pytest
import sympy
from sympy import I, ImmutableMatrix, Rational, diag, sqrt, symbols

import exactpca as ep

A = "1 2; 3 6; 5 10"
a, b, c, d, delta = symbols("a b c d δ", real=True)
TURN = ImmutableMatrix([[1, -1], [1, 1]]) / sqrt(2)


def test_the_worksheet():
    assert ep.center(A) == ImmutableMatrix([[-2, -4], [0, 0], [2, 4]])
    assert ep.covariance(A) == ImmutableMatrix([[8, 16], [16, 32]]) / 3
    assert ep.correlation(A) == sympy.ones(2)
    P = ImmutableMatrix([[1, -2], [2, 1]]) / sqrt(5)
    gram = ep.eigh("35 70; 70 140")
    assert (gram.values, gram.vectors) == ((175, 0), P)
    result = ep.svd(A)
    columns = [[1, 3, 5], [-3, 1, 0], [-1, -3, 2]]
    U = ImmutableMatrix(columns).T * diag(1 / sqrt(35), 1 / sqrt(10), 1 / sqrt(14))
    Sigma = diag(sqrt(175), 0, rows=3, cols=2)
    assert (result.U, result.Sigma, result.V, result.Vt, result.rank) == (U, Sigma, P, P.T, 1)


def test_variances_are_squared_singular_values_of_the_centred_data_only():
    assert ep.svd(ep.center(A)).singular_values[0] ** 2 == 40
    assert ep.pca(A).variances == (Rational(40, 3), 0)
    assert ep.pca(A).mean == (3, 6)
    assert ep.pca(A, center=False).variances == (Rational(175, 3), 0)


def test_the_general_two_by_two():
    result, root = ep.eig("a b; c d"), sqrt((a - d) ** 2 + 4 * b * c)
    assert result.values == ((a + d + root) / 2, (a + d - root) / 2)
    assert ep.charpoly("a b; c d").all_coeffs() == [1, -a - d, a * d - b * c]
    assert sympy.Ne(c, 0) in result.assumptions
    assert ep.eigh("a b; b d").values[0] == (a + d + sqrt((a - d) ** 2 + 4 * b**2)) / 2


@pytest.mark.parametrize(
    ("matrix", "values", "vectors"),
    [
        ("a b; b a", (a + b, a - b), TURN),
        ("1+δ 0; 0 1", (1 + delta, 1), sympy.eye(2)),
        ("1-δ 0; 0 1+δ", (1 + delta, 1 - delta), ImmutableMatrix([[0, 1], [1, 0]])),
        ("3/2 1/2; 1/2 3/2", (2, 1), TURN),
    ],
)
def test_symmetric_examples(matrix, values, vectors):
    result = ep.eigh(matrix)
    assert (result.values, result.vectors) == (values, vectors)


def test_roots_may_be_irrational_complex_or_imaginary():
    assert ep.eigh("3/2 1/2; 1/2 1/2").values == (1 + sqrt(2) / 2, 1 - sqrt(2) / 2)
    assert ep.eig("1 -2; 2 1").values == (1 + 2 * I, 1 - 2 * I)
    assert ep.eig("0 -1; 1 0").values == (I, -I)


def test_too_few_eigenvectors():
    result = ep.eig("2 3; 0 2")
    assert (result.values, result.vectors, result.is_diagonalizable) == ((2, 2), ImmutableMatrix([1, 0]), False)


def test_samples_as_columns_and_the_other_divisor():
    assert ep.covariance("1 3 5; 2 6 10", ddof=1, samples="columns") == ImmutableMatrix([[4, 8], [8, 16]])
    result = ep.pca("1 3 5; 2 6 10", samples="columns")
    assert result.transform("1 3 5; 2 6 10") == ImmutableMatrix([[-2 * sqrt(5), 0, 2 * sqrt(5)], [0, 0, 0]])


def test_tilting_a_line_flips_the_correlation():
    assert [ep.correlation([[-1, -t], [0, 0], [1, t]])[0, 1] for t in (1e-9, -1e-9)] == [1, -1]
    with pytest.raises(ep.ExactPCAError, match="column 2 is constant"):
        ep.correlation("1 0; 2 0")
    assert ep.correlation("1 0; 2 0", undefined=0) == diag(1, 0)


def test_the_correlated_gaussian():
    gaussian = ep.Gaussian([1, 2], "5/3 4/3; 4/3 5/3")
    root = TURN * diag(sqrt(3), 1 / sqrt(3)) * TURN.T
    assert gaussian.inverse == TURN * diag(Rational(1, 3), 3) * TURN.T
    assert gaussian.color("1 0; 0 1") == root + ImmutableMatrix([[1, 2], [1, 2]])
    assert gaussian.whiten(gaussian.color("1 √7; 0 1")) == ImmutableMatrix([[1, sqrt(7)], [0, 1]])
    assert gaussian.mahalanobis([2, 1]) == sqrt(6)
    assert gaussian.pdf([2, 1]) == sympy.exp(-3) / (2 * sympy.pi)
    assert gaussian.logpdf([2, 1]) == -3 + sympy.log(1 / (2 * sympy.pi))
    assert ep.Gaussian.fit("1 2; 3 6; 5 11").covariance == ep.covariance("1 2; 3 6; 5 11")
    assert pickle.loads(pickle.dumps(gaussian)).verify()


@pytest.mark.parametrize(
    ("covariance", "cause"),
    [("1 2; 2 1", "negative eigenvalue"), ("1 2; 3 9", "not symmetric"), ("1 1; 1 1", "singular")],
)
def test_a_gaussian_names_what_it_cannot_do(covariance, cause):
    with pytest.raises(ep.ExactPCAError, match=cause):
        ep.Gaussian([0, 0], covariance).pdf([0, 0])


def test_filtering_and_truncation():
    X = "1 2; 3 5; 5 12"
    result = ep.pca(X)
    assert result.reconstruct(X, 2) == ImmutableMatrix([[1, 2], [3, 5], [5, 12]])
    assert result.reconstruct(X, 0) == ImmutableMatrix([result.mean] * 3)
    by_hand = result.transform(X)[:, :1] * result.components[:, :1].T + ImmutableMatrix([result.mean] * 3)
    assert (result.reconstruct(X, 1) - by_hand).evalf(40).norm() < 1e-35
    assert ep.svd("3 0; 4 5").truncate(1) == ImmutableMatrix([[3, 3], [9, 9]]) / 2


def test_rotation_flips_the_last_column():
    assert ep.eigh("1 0; 0 2").vectors.det() == -1
    assert ep.eigh("1 0; 0 2", rotation=True).vectors == ImmutableMatrix([[0, -1], [1, 0]])
    result = ep.svd("1 0; 0 2; 0 0", rotation=True)
    assert (result.U.det(), result.V.det(), result.U * result.Sigma * result.Vt) == (1, 1, result.matrix)
    assert result.verify()


@pytest.mark.parametrize("routine", [ep.eig, ep.eigh, ep.svd, ep.pca, lambda S: ep.Gaussian([0, 0], S)])
def test_records_pickle_and_compare_by_value(routine):
    record = routine("2 1; 1 3")
    assert repr(pickle.loads(pickle.dumps(record))) == repr(record)
    assert pickle.loads(pickle.dumps(record)) == record != routine("2 1; 1 4")
    assert len({record, routine([[2, 1], [1, 3]])}) == 1
