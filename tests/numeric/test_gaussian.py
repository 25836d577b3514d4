import numpy as np
import pytest
from scipy.stats import multivariate_normal

from exactpca import ExactPCAError, numeric
from exactpca.numeric import Gaussian

MEAN, COVARIANCE = [1, -2], np.array([[5, 4], [4, 5]]) / 3
POINTS = np.random.default_rng(0).standard_normal((6, 2)) * 5


def test_the_density_is_scipys():
    gaussian, peer = Gaussian(MEAN, COVARIANCE), multivariate_normal(MEAN, COVARIANCE)
    assert np.allclose(gaussian.pdf(POINTS), peer.pdf(POINTS), atol=0)
    assert gaussian.logpdf([1e3, 0]) == pytest.approx(peer.logpdf([1e3, 0]))
    assert gaussian.verify()


def test_the_distance_is_the_length_of_the_whitened_point():
    gaussian = Gaussian(MEAN, COVARIANCE)
    assert np.allclose(np.linalg.norm(gaussian.whiten(POINTS), axis=1), gaussian.mahalanobis(POINTS))
    assert np.allclose(gaussian.color(gaussian.whiten(POINTS)), POINTS)
    assert gaussian.mahalanobis_squared([2, -1]) == pytest.approx(2 / 3)


def test_samples_follow_the_seed_and_the_distribution():
    gaussian = Gaussian(MEAN, COVARIANCE)
    X = gaussian.sample(40_000, seed=1)
    assert np.array_equal(X, gaussian.sample(40_000, seed=1))
    fitted = Gaussian.fit(X)
    assert np.allclose(fitted.mean, MEAN, atol=0.03)  # over four standard errors
    assert np.allclose(fitted.covariance, COVARIANCE, atol=0.05)


def test_samples_as_columns():
    by_rows, by_columns = Gaussian.fit(POINTS, ddof=1), Gaussian.fit(POINTS.T, ddof=1, samples="columns")
    assert np.allclose(by_columns.covariance, np.cov(POINTS.T))
    assert np.allclose(by_columns.whiten(POINTS.T), by_rows.whiten(POINTS).T)
    assert by_columns.sample(5, seed=0).shape == (2, 5)


def test_units_do_not_make_a_covariance_singular():
    units = np.array([1e-12, 1e12])
    gaussian = Gaussian([0, 0], COVARIANCE * np.outer(units, units))
    assert gaussian.mahalanobis_squared(units) == pytest.approx(2 / 3)


def test_a_singular_covariance_can_be_sampled_but_has_no_density():
    gaussian = Gaussian.fit([[0.1, 0.2], [0.3, 0.6], [0.5, 1.0]])
    assert np.count_nonzero(numeric.pca(gaussian.sample(9, seed=0)).variances > 1e-25) == 1
    for refused in gaussian.pdf, gaussian.mahalanobis, gaussian.whiten:
        with pytest.raises(ExactPCAError, match="singular"):
            refused([0, 0])


@pytest.mark.parametrize(
    ("covariance", "message"),
    [
        ("1 2; 2 1", "negative"),
        ("-1 0; 0 1", "negative"),
        ("0 1; 1 1", "negative"),
        ("1 0; 1 1", "symmetric"),
        ("1", "2×2"),
    ],
)
def test_what_is_no_covariance_is_refused(covariance, message):
    with pytest.raises(ExactPCAError, match=message):
        Gaussian([0, 0], covariance)
