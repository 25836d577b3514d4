"""The floating-point routines: the names, options, order and signs of the exact ones, on numpy arrays."""

from exactpca.numeric.pca_record import PCA
from exactpca.numeric.records import SVD, Eigen

__all__ = ["PCA", "SVD", "Eigen"]
