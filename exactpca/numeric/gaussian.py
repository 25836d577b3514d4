"""The multivariate Gaussian in floating point."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from exactpca.core.conventions import Conventions, Samples, require_count
from exactpca.core.errors import ExactPCAError
from exactpca.core.gaussians import NOT_REAL, NOT_SEMIDEFINITE, SAMPLES_NOT_REAL, require_shapes, singular_covariance
from exactpca.core.limits import FLOAT_ENTRIES
from exactpca.inputs.floats import read_floats
from exactpca.laws import definitions
from exactpca.laws.floats import FLOATS, Array, norm, require
from exactpca.numeric.eigen import decreasing_eigh, hermitian_part
from exactpca.numeric.layout import is_flat, samples_in, samples_out
from exactpca.numeric.moments import column_lengths, covariance_from, moments_of
from exactpca.numeric.rounding import resolution
from exactpca.numeric.singular import Triplets, triplets


@dataclass(frozen=True, eq=False, init=False)
class Gaussian:
    """The normal distribution with this mean and covariance Σ = ΦΛΦᵀ.

    A singular covariance can colour and be sampled. It has no density, distance or whitening, and those are refused.

    >>> gaussian = Gaussian([0, 0], [[4, 0], [0, 1]])
    >>> gaussian.mahalanobis([6, 4]), round(gaussian.pdf([0, 0]) * 4 * np.pi, 9)
    (5.0, 1.0)
    """

    mean: Array
    covariance: Array
    conventions: Conventions
    _axes: Triplets = field(repr=False)
    """Φ and the square roots of the non-zero part of Λ."""

    def __init__(self, mean: object, covariance: object, *, samples: Samples = "rows", ddof: int = 0) -> None:
        center, S = read_floats(mean), read_floats(covariance)
        require_shapes(center.shape, S.shape)
        if center.dtype.kind == "c" or S.dtype.kind == "c":
            raise ExactPCAError(NOT_REAL)
        conventions = Conventions(samples=samples, ddof=ddof)
        vars(self).update(mean=center.ravel(), covariance=S, conventions=conventions, _axes=_axes(S))

    @classmethod
    def fit(cls, X: object, ddof: int = 0, samples: Samples = "rows") -> "Gaussian":
        """The Gaussian with the data's mean and covariance."""
        found = moments_of(X, Conventions(ddof=ddof, samples=samples))
        return cls(found.mean, covariance_from(found.gram, found.data), samples=samples, ddof=ddof)

    @property
    def rank(self) -> int:
        return len(self._axes.values)

    def mahalanobis_squared(self, y: object) -> Any:
        """d² = (y − μ)ᵀΣ⁻¹(y − μ): a float for one point, and an array for several."""
        return self._squared_distance(y, "Mahalanobis distance")

    def mahalanobis(self, y: object) -> Any:
        """The distance d from the mean, in standard deviations."""
        return self.mahalanobis_squared(y) ** 0.5

    def logpdf(self, y: object) -> Any:
        """The logarithm of the density, which stays finite far out in the tails."""
        squared = self._squared_distance(y, "density")
        return -(squared + self.rank * float(np.log(2 * np.pi))) / 2 - float(np.log(self._axes.values).sum())

    def pdf(self, y: object) -> Any:
        """The density (2π)^(−p/2) det(Σ)^(−1/2) exp(−d²/2)."""
        density = np.exp(self.logpdf(y))
        return density if density.ndim else float(density)

    def whiten(self, X: object) -> Array:
        """ΦΛ^(−½)Φᵀ(x − μ) for each sample: the inverse of `color`."""
        white = self._standard_scores(self._samples(X), "whitening") @ self._axes.V.T
        return samples_out(white, X, self.conventions)

    def color(self, X: object) -> Array:
        """μ + ΦΛ^½Φᵀx for each sample, which gives white noise this distribution."""
        return samples_out(self._samples(X) @ self._root + self.mean, X, self.conventions)

    def sample(self, n: int, seed: int | np.random.Generator | None = None) -> Array:
        """`n` random samples. The same seed gives the same ones."""
        p = len(self.mean)
        count = require_count("n", n, 1, FLOAT_ENTRIES.most // p)
        try:
            generator = np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise ExactPCAError(f"seed must be a whole number from 0 up, not {seed!r}") from None
        rows = generator.standard_normal((count, p)) @ self._root + self.mean
        return samples_out(rows, rows, self.conventions)

    def verify(self) -> tuple[str, ...]:
        """The defining identities, each checked to within rounding. Raises `VerificationError` if one fails."""
        S, size = self.covariance, len(self.mean)
        square = definitions.Equation("root", "Σ^½Σ^½ = Σ", self._root @ self._root, S)
        equations = definitions.symmetry(FLOATS, S, "Σ"), square
        return tuple(require(equation, size=size, scale=norm(S)) for equation in equations)

    @cached_property
    def _root(self) -> Array:
        return FLOATS.product(self._axes.V * self._axes.values, self._axes.V.T)

    def _samples(self, X: object) -> Array:
        rows = samples_in(X, len(self.mean), self.conventions)
        if rows.dtype.kind == "c":
            raise ExactPCAError(SAMPLES_NOT_REAL)
        return rows

    def _standard_scores(self, rows: Array, wanted: str) -> Array:
        if self.rank < len(self.mean):
            raise singular_covariance(self.rank, len(self.mean), wanted)
        return FLOATS.product(rows - self.mean, self._axes.V / self._axes.values)

    def _squared_distance(self, y: object, wanted: str) -> Any:
        points = read_floats(y)
        is_one = 1 in points.shape and points.size == len(self.mean)
        if len(self.mean) == 1 and is_flat(y) and not is_one:
            rows = self._samples(points.T if self.conventions.samples == "rows" else points)
        else:
            rows = self._samples(points.ravel() if is_one else y)
        squared = (self._standard_scores(rows, wanted) ** 2).sum(axis=1)
        return float(squared[0]) if is_one else squared


def _axes(S: Array) -> Triplets:
    """Rank and sign are judged on the correlations, so that the features' units play no part in them."""
    variances = S.diagonal()
    lengths = column_lengths(variances)
    unit = hermitian_part(S / lengths / lengths[:, None], "the covariance", "make them equal")
    values, vectors = decreasing_eigh(unit)
    error = resolution(len(S)) * max(values[0], 1)
    if values[-1] < -error or S[variances <= 0].any():
        raise ExactPCAError(NOT_SEMIDEFINITE)
    kept = np.where(values > error, values, 0)
    return triplets(np.sqrt(kept)[:, None] * vectors.T * np.sqrt(variances))
