"""The result of `pca` in floating point."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from exactpca.core.conventions import Conventions, require_count
from exactpca.core.errors import ExactPCAError
from exactpca.laws import definitions
from exactpca.laws.floats import EIGEN_THRESHOLD, FLOATS, Array, norm, require, require_decreasing
from exactpca.numeric.layout import samples_in, samples_out


class _OnDemand:
    """A field that takes an array, or a function that makes it when it is first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, record: object, value: Array | Callable[[], Array]) -> None:
        vars(record)[self.name] = value

    def __get__(self, record: object, owner: type) -> Array:
        if record is None:
            raise AttributeError(self.name)  # tells `dataclass` that the field has no default
        if callable(vars(record)[self.name]):
            vars(record)[self.name] = vars(record)[self.name]()
        value: Array = vars(record)[self.name]
        return value


@dataclass(frozen=True, eq=False, kw_only=True)
class PCA:
    """The eigenvectors of a covariance matrix as the columns of `components`, by decreasing variance."""

    mean: Array
    """What is subtracted from each sample: zeros with center=False."""
    covariance: _OnDemand = _OnDemand()
    """The correlation matrix with standardize=True. For wide data it is formed only when it is read."""
    variances: Array
    components: Array
    explained_ratio: Array
    scale: Array | None = None
    """The standard deviation that each feature is divided by, with standardize=True."""
    conventions: Conventions = field(default_factory=Conventions)

    def transform(self, X: object, k: int | None = None) -> Array:
        """The scores: the centred samples in the basis of the first `k` components, or of all."""
        return samples_out(self._scores(X, k), X, self.conventions)

    def reconstruct(self, X: object, k: int | None = None) -> Array:
        """The samples filtered: their first `k` scores rotated back, plus the mean."""
        scores = self._scores(X, k)
        filtered = scores @ self.components[:, : scores.shape[1]].conj().T
        if self.scale is not None:
            filtered *= self.scale
        return samples_out(filtered + self.mean, X, self.conventions)

    def whiten(self, X: object, k: int | None = None) -> Array:
        """The scores divided by their standard deviations, so that their covariance is I."""
        scores = self._scores(X, k)
        variances = self.variances[: scores.shape[1]]
        if not variances.all():
            raise ExactPCAError(
                f"only {np.count_nonzero(variances)} components have any variance to whiten; give that number as k"
            )
        return samples_out(scores / np.sqrt(variances), X, self.conventions)

    def verify(self) -> tuple[str, ...]:
        """The defining identities, each checked to within rounding. Raises `VerificationError` if one fails."""
        S, P, size = self.covariance, self.components, len(self.mean)
        pairs = definitions.eigenpairs(FLOATS, S, P, np.diag(self.variances), "S")
        shares = definitions.Equation("explained", "share · tr S = λ", self.explained_ratio * S.trace(), self.variances)
        return (
            require(definitions.symmetry(FLOATS, S), size=size, scale=norm(S)),
            require(pairs, size=size, scale=norm(S), threshold=EIGEN_THRESHOLD),
            require(definitions.orthonormality(FLOATS, P, "P"), size=size, threshold=EIGEN_THRESHOLD),
            require(shares, size=size, scale=abs(S.trace())),
            require_decreasing(self.variances, "λ", floor=0),
        )

    def _scores(self, X: object, k: int | None) -> Array:
        kept = len(self.variances)
        centered = samples_in(X, len(self.mean), self.conventions) - self.mean
        if self.scale is not None:
            centered /= self.scale
        return FLOATS.product(centered, self.components[:, : kept if k is None else require_count("k", k, 0, kept)])
