"""What the exact and the floating-point Gaussian refuse, in the same words."""

from exactpca.core.errors import ExactPCAError

NOT_REAL = "a Gaussian needs a real mean and a real covariance"
SAMPLES_NOT_REAL = "the samples of a Gaussian must be real"
NOT_SEMIDEFINITE = "the covariance has a negative eigenvalue, so it would give some direction a negative variance"


def singular_covariance(rank: int, p: int, missing: str) -> ExactPCAError:
    return ExactPCAError(
        f"the covariance is singular (rank {rank} of {p}), so there is no {missing}; drop the dependent features, "
        f"or fit the Gaussian to the first {rank} PCA scores"
    )


def require_shapes(mean: tuple[int, ...], covariance: tuple[int, ...]) -> None:
    p = max(mean)
    if min(mean) != 1:
        raise ExactPCAError(f"the mean must be one row or one column, not {mean[0]}×{mean[1]}")
    if covariance != (p, p):
        raise ExactPCAError(f"a mean of length {p} needs a {p}×{p} covariance, not {covariance[0]}×{covariance[1]}")
