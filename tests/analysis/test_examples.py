"""What the worked examples on data claim."""

import runpy
from pathlib import Path

import numpy as np
import sympy


def example(name):
    return runpy.run_path(str(Path(__file__).parents[2] / "worked_examples" / f"{name}.py"))


def test_pca_finds_the_gaussians_axes():
    found = example("correlated_gaussian")
    assert np.allclose(found["pca"].variances, [3, 1 / 3], rtol=3 * (2 / 500) ** 0.5)  # three standard errors
    assert np.allclose(found["pca"].components * 2**0.5, [[1, -1], [1, 1]], atol=0.05)
    assert abs(found["inside"] - (1 - np.exp(-2))) < 0.05
    assert np.allclose(found["white_pca"].covariance, np.eye(2))


def test_two_components_hold_the_signals():
    found = example("time_signals")
    assert found["share"] > 0.6
    assert found["pca"].explained_ratio[2] < 0.01
    assert found["in_plane"].min() > 0.99
    assert found["removed"] > 0.9


def test_spikes_separate_only_in_the_scores():
    found = example("spike_sorting")
    assert found["by_one_time"] < 0.8
    assert found["by_scores"] > 0.98


def test_few_eigenfaces_rebuild_new_faces():
    found = example("eigenfaces")
    assert found["rank"] == 119
    assert found["share"] > 0.9
    assert found["missed"][1] > found["missed"][5] > found["missed"][20]
    assert callable(vars(found["pca"])["covariance"])  # never formed


def test_iris_is_exact():
    analysis = example("iris")["analysis"]
    assert analysis.exact.covariance[0, 0] == sympy.Rational(61301, 89400)
    assert np.sqrt(analysis.variances).round(7).tolist() == [2.0562689, 0.4926162, 0.2796596, 0.1543862]
