"""Samples going into a fitted model."""

from exactpca.algebra.arrays import Array
from exactpca.algebra.construct import Embedding
from exactpca.algebra.fields import Matrix
from exactpca.algebra.functions import close
from exactpca.algebra.terms import Term
from exactpca.core.conventions import Conventions
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.entries import read_terms
from exactpca.inputs.exact import ExactMatrix


def sample_rows(X: object, p: int, conventions: Conventions) -> Array:
    """One sample of `p` features a row. A flat sequence is one sample."""
    data = X.terms if isinstance(X, ExactMatrix) else read_terms(X).map(close)
    if conventions.samples == "columns" and not (data.is_flat and data.shape[1] == p):
        data = data.transpose()
    if data.shape[1] != p or not data.rows:
        feature = conventions.feature_name
        raise ExactPCAError(f"each sample needs {p} features, one a {feature}, but these have {data.shape[1]}")
    return data


def laid_out(rows: Array, conventions: Conventions) -> Array:
    """Samples as rows turned into the user's layout, or back."""
    return rows if conventions.samples == "rows" else rows.transpose()


def over_field(embedding: Embedding, rows: Array) -> Matrix | None:
    """The rows over a model's own field, where results come out simplest, or None if they are not in it."""
    try:
        return embedding.field.matrix([list(map(embedding.element, row)) for row in rows.rows])
    except KeyError:
        return None


def plus_row(rows: Array, row: list[Term]) -> Array:
    return rows + Array([row] * rows.shape[0])
