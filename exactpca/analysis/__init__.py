"""PCA of a data file of any size, with its report and figures."""

from exactpca.analysis.record import Analysis
from exactpca.analysis.run import analyze

__all__ = ["Analysis", "analyze"]
