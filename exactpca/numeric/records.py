"""The results of `eig`, `eigh` and `svd` in floating point."""

from dataclasses import dataclass, field

import numpy as np

from exactpca.core.conventions import Conventions, require_count
from exactpca.core.errors import VerificationError
from exactpca.laws import definitions
from exactpca.laws.floats import EIGEN_THRESHOLD, FLOATS, Array, norm, require, require_decreasing


@dataclass(frozen=True, eq=False)
class Eigen:
    """Eigenvalues in decreasing order, repeats listed, and a basis of each eigenspace as the columns of `vectors`."""

    matrix: Array
    values: Array
    vectors: Array
    is_diagonalizable: bool
    conventions: Conventions = field(default_factory=Conventions)
    is_orthonormal: bool = False
    """Whether the vectors are promised to be orthonormal, as those of `eigh` are."""

    def verify(self) -> tuple[str, ...]:
        """The defining identities, each checked to within rounding. Raises `VerificationError` if one fails."""
        A, size = self.matrix, len(self.matrix)
        peaks = np.abs(self.vectors).max(axis=0)
        if not np.all(peaks > 0):
            raise VerificationError("an eigenvector is zero")
        if self.values.shape != (size,) or self.is_diagonalizable != (self.vectors.shape == A.shape):
            raise VerificationError("the number of eigenvalues or eigenvectors does not fit the matrix")
        P = self.vectors / peaks
        pairs = definitions.eigenpairs(FLOATS, A, P, np.diag(self._value_of_each(P)))
        trace = definitions.Equation("trace", "Σλ = tr A", self.values.sum(keepdims=True), A.trace()[None])
        held = [
            require(pairs, size=size, scale=norm(A) * norm(P), threshold=EIGEN_THRESHOLD),
            require(trace, size=size * size, scale=norm(A)),
        ]
        if self.is_orthonormal:
            orthonormal = definitions.orthonormality(FLOATS, self.vectors, "P")
            held += [require(orthonormal, size=size, threshold=EIGEN_THRESHOLD), require_decreasing(self.values, "λ")]
        return tuple(held)

    def _value_of_each(self, P: Array) -> Array:
        """The eigenvalue of each column. With columns missing, it is the one nearest the Rayleigh quotient."""
        if self.is_diagonalizable:
            return self.values
        quotients = (P.conj() * (self.matrix @ P)).sum(axis=0) / (np.abs(P) ** 2).sum(axis=0)
        nearest: Array = np.abs(quotients[:, None] - self.values).argmin(axis=1)
        return self.values[nearest]


@dataclass(frozen=True, eq=False)
class SVD:
    """A = UΣV*, with all min(m, n) singular values in decreasing order, whatever the form."""

    matrix: Array
    U: Array
    singular_values: Array
    V: Array
    rank: int
    conventions: Conventions = field(default_factory=Conventions)

    @property
    def Sigma(self) -> Array:
        Sigma = np.zeros((self.U.shape[1], self.V.shape[1]))
        np.fill_diagonal(Sigma, self.singular_values[: min(Sigma.shape)])
        return Sigma

    @property
    def Vt(self) -> Array:
        """The conjugate transpose of V."""
        return FLOATS.adjoint(self.V)

    def truncate(self, k: int) -> Array:
        """The sum of the first `k` terms σᵢuᵢvᵢ*: a best approximation of rank at most `k`."""
        k = min(require_count("k", k, 0, len(self.singular_values)), self.U.shape[1])
        return FLOATS.product(self.U[:, :k] * self.singular_values[:k], self.Vt[:k])

    def verify(self) -> tuple[str, ...]:
        """The defining identities, each checked to within rounding. Raises `VerificationError` if one fails."""
        A, size = self.matrix, max(self.matrix.shape)
        return (
            require(definitions.reconstruction(FLOATS, A, self.U, self.Sigma, self.V), size=size, scale=norm(A)),
            require(definitions.orthonormality(FLOATS, self.U, "U"), size=size),
            require(definitions.orthonormality(FLOATS, self.V, "V"), size=size),
            require_decreasing(self.singular_values, "σ", floor=0),
        )
