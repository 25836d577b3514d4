"""The parts of each task, in the order in which they are worked, with the letters that courses use for them."""

from typing import NamedTuple


class Part(NamedTuple):
    name: str
    title: str
    letters: tuple[str, ...]
    """The first is the one that solutions use."""
    follows: tuple[str, ...] = ()
    """The parts that it is worked out from."""
    needed: bool = False


def _needed(part: Part) -> Part:
    return part._replace(needed=True)


def _after(part: Part, *follows: str) -> Part:
    return part._replace(follows=follows)


_CHARPOLY = Part("charpoly", "characteristic polynomial", ("p", "χ", "f"))
_VALUES = Part("eigenvalues", "eigenvalues", ("Λ", "D", "Ω", "λ"))
_VECTORS = Part("P", "eigenvectors", ("P", "Φ", "F", "Q", "V"), ("eigenvalues",))
_MEAN = Part("mean", "mean", ("μ", "m", "x̄"))
_CENTERED = Part("centered", "centred data", ("Ã", "Z", "X̃", "Xc", "B"), ("mean",))
_COVARIANCE = Part("covariance", "covariance matrix", ("S", "Σ", "C"), ("centered",))
_CORRELATION = Part("correlation", "correlation matrix", ("R", "ρ"), ("covariance",))
_SIGMA = Part("Sigma", "matrix of singular values", ("Σ", "S", "D"), ("eigenvalues",))
_V = Part("V", "right singular vectors", ("V",), ("eigenvalues",))
_U = Part("U", "left singular vectors", ("U",), ("Sigma", "V"))
_SVD = (
    Part("gram", "Gram matrix", ("T", "G")),
    Part("eigenvalues", "eigenvalues of the Gram matrix", ("Λ", "Ω", "λ"), ("gram",)),
    Part("singular_values", "singular values", ("σ", "s", "d"), ("eigenvalues",)),
    _SIGMA,
    _V,
    _U,
)
_EIGEN = (
    _CHARPOLY,
    _needed(_after(_VALUES, "charpoly")),
    _needed(_VECTORS._replace(letters=(*_VECTORS.letters, "S", "X", "U"))),
)

PARTS: dict[str, tuple[Part, ...]] = {
    "charpoly": (_needed(_CHARPOLY),),
    "eig": _EIGEN,
    "eigh": _EIGEN,
    "gram-schmidt": (Part("Q", "orthonormal basis", ("Q", "U", "E"), needed=True),),
    "covariance": (_MEAN, _CENTERED, _needed(_COVARIANCE)),
    "correlation": (_MEAN, _CENTERED, _COVARIANCE, _needed(_CORRELATION)),
    "pca": (
        _MEAN,
        _CENTERED,
        _COVARIANCE,
        _CORRELATION,
        _needed(_after(_VALUES, "covariance", "correlation")),
        _needed(_VECTORS._replace(title="components", letters=(*_VECTORS.letters, "W", "U"))),
        Part("scores", "scores", ("Y", "T"), ("centered", "P")),
        Part("explained", "shares of the variance", (), ("eigenvalues",)),
    ),
    "svd": (*_SVD[:3], *map(_needed, _SVD[3:])),
    "low-rank": (
        *_SVD,
        Part("approximation", "approximation", ("Aₖ", "B", "Â"), ("U", "Sigma", "V"), needed=True),
        Part("error", "error", ("ε",), ("approximation",)),
    ),
    "gaussian": (
        _VALUES,
        _VECTORS,
        Part("determinant", "determinant", ("det",)),
        Part("inverse", "inverse of the covariance", ("Σ⁻¹",)),
        Part("mahalanobis", "Mahalanobis distance", ("d",), ("inverse",), needed=True),
        Part("density", "density", ("p", "f"), ("determinant", "mahalanobis"), needed=True),
    ),
    "worksheet": (
        _MEAN,
        _needed(_CENTERED),
        _needed(_COVARIANCE._replace(letters=("S", "C"))),
        _needed(_CORRELATION),
        Part("AAt", "product AAᵀ", (), needed=True),
        Part("AtA", "product AᵀA", ("T",), needed=True),
        _needed(_VALUES._replace(letters=("Ω", "Λ", "D", "λ"), follows=("AtA",))),
        _needed(_VECTORS._replace(letters=("P", "Φ", "F", "Q"))),
        _SIGMA._replace(letters=("Σ",)),
        _after(_V, "P"),
        _needed(_U),
    ),
}
