"""The right working from a student's first wrong step, which full feedback ends with."""

from collections.abc import Collection, Mapping

from exactpca.algebra.arrays import Array, inner
from exactpca.algebra.decide import approximate
from exactpca.algebra.expressions import to_matrix
from exactpca.algebra.functions import close
from exactpca.algebra.terms import MINUS_ONE, ONE
from exactpca.checking.roundings import COARSE
from exactpca.core.errors import ExactPCAError
from exactpca.core.mistakes import Mistake
from exactpca.inputs.entries import read_terms
from exactpca.render import Block, Paragraph, Section
from exactpca.tasks.question import Question

_IN_COVARIANCE = {Mistake.WRONG_DIVISOR, Mistake.NOT_CENTERED, Mistake.ROWS_COLUMNS_SWAPPED}


def with_signs_of(rounded: Array, key: Array) -> Array | None:
    """The key's columns that the rounded ones stand for. In a larger eigenspace there may be none."""
    columns = []
    for own, right in zip(rounded.columns, key.columns, strict=False):
        if any(x.is_open for x in (*own, *right)):
            return None
        cosine = approximate(inner(right, own), 8)
        if not abs(abs(cosine.real) - 1) < COARSE / 10:
            return None
        columns.append([x * (ONE if cosine.real > 0 else MINUS_ONE) for x in right])
    return Array.of_columns(columns)


def right_working(
    question: Question, part: str, mistakes: Collection[Mistake], right: Mapping[str, tuple[Array, bool]]
) -> list[Block]:
    """`right` holds the student's right parts, each with whether it is exact. Their signs and bases are kept."""
    from exactpca.solutions import working_from  # hints need no solver

    if question.task == "pca" and part not in ("mean", "centered", "scores") and _IN_COVARIANCE.intersection(mistakes):
        part = "centered"
    try:
        kept = {}
        for name in right.keys() & {"P", "U", "V"}:
            terms, is_exact = right[name]
            columns: Array | None = (terms.transpose() if terms.is_flat or terms.is_list else terms).map(close)
            if columns and not is_exact:
                columns = with_signs_of(columns, read_terms(question.key[name])) if name in question.key else None
            if columns:
                kept[name] = to_matrix(columns)
        return [Section("The working from the first wrong step", working_from(question, part, kept))]
    except ExactPCAError as error:
        return [Paragraph(f"There is no working to show: {error}.")]
