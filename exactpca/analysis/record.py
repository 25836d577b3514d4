"""The result of `analyze`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from exactpca.analysis import export, report, summary
from exactpca.analysis.certified import exact_pca
from exactpca.analysis.opening import Data
from exactpca.core.conventions import Conventions, require_choice
from exactpca.exact.sums import Sums
from exactpca.inputs.floats import Array
from exactpca.numeric import PCA
from exactpca.render import Displayable, Document
from exactpca.tables import write_atomically
from exactpca.tables.text import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from exactpca.exact.principal import PCA as ExactPCA


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Analysis(Displayable):
    """`render("html")` gives the report with its figures, and `render("json")` the numbers."""

    name: str
    n: int
    columns: tuple[str, ...]
    left_out: Mapping[str, str]
    """Why each other column is not a feature, by its name."""
    dropped: int
    notes: tuple[str, ...]
    conventions: Conventions
    pca: PCA
    """With every component. It takes samples as rows."""
    k: int
    why_floats: str | None
    """None if the variances and components are certified."""
    sums: Sums | None
    """They give the exact mean and covariance."""
    sample: Array
    """The samples that the figures show: all of them, or a random choice from a large table."""
    sample_labels: Mapping[str, Sequence[str]]
    data: Data

    @property
    def method(self) -> str:
        return "numeric" if self.why_floats else "exact"

    @property
    def mean(self) -> Array:
        return self.pca.mean

    @property
    def variances(self) -> Array:
        return self.pca.variances[: self.k]

    @property
    def components(self) -> Array:
        return self.pca.components[:, : self.k]

    @property
    def explained_ratio(self) -> Array:
        return self.pca.explained_ratio[: self.k]

    @cached_property
    def exact(self) -> "ExactPCA | None":
        """The record that `exactpca.pca` gives, unless the work was done in floating point."""
        return exact_pca(self.sums, self.pca.conventions) if self.sums and not self.why_floats else None

    def scores(self) -> Array:
        """The first `k` scores of every sample, a row each. The data is read again."""
        with self.data.table() as table:
            return np.vstack([*table.map(lambda batch: self.pca.transform(batch.floats, self.k), "Scoring")])

    def write_scores(self, path: FilePath) -> None:
        """Save the labels and the first `k` scores of every sample as CSV."""
        with self.data.table() as table:
            write_atomically(path, export.scores(self, table), inputs=self.data.paths)

    def write_filtered(self, path: FilePath) -> None:
        """Save the labels and every sample, rebuilt from its first `k` scores, as CSV."""
        with self.data.table() as table:
            write_atomically(path, export.filtered(self, table), inputs=self.data.paths)

    def figure(self, name: str) -> "Figure":
        """One of the report's figures: "scree", "scores", "loadings", "correlation" or "ellipse"."""
        figures = report.figures(self)
        require_choice("the figure", name, figures)
        drawn: Figure = figures[name].draw()
        return drawn

    def render(self, format: str = "text", **options: Any) -> str:
        """As "text", "markdown", "latex", "html" or "json"."""
        return "".join(summary.json_pieces(self)) if format == "json" else super().render(format, **options)

    def document(self) -> Document:
        return report.document(self)
