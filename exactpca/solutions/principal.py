"""The task pca."""

from typing import Any

from flint import acb, acb_mat, ctx

from exactpca.algebra.arrays import Array
from exactpca.algebra.decide import approximate
from exactpca.algebra.fields import Matrix
from exactpca.exact.display import legible
from exactpca.exact.display.legible import Written
from exactpca.exact.display.rays import Ray, over_lengths
from exactpca.exact.display.summary import Summary, variance_table
from exactpca.exact.eigen import eigh
from exactpca.exact.enclosures import column_balls
from exactpca.exact.principal import PCA
from exactpca.inputs.exact import terms_of
from exactpca.notation.elements import MOST_LINES, Numbers, kept_lines, rounded, shortened
from exactpca.notation.formula import Formula, Grid, formula
from exactpca.render import Block, prose
from exactpca.render.wording import say, sentences, show
from exactpca.solutions import figures, kept, moments, shown
from exactpca.solutions.eigen import diagonalize, hand_sized, trace_check
from exactpca.solutions.steps import Working

_MOST_STANDARDIZED = 3
_BITS = 128


def _of_correlation(work: Working, pca: PCA) -> None:
    """By hand one works on R itself, among its square roots. The engine avoids them, and must come to the same."""
    R, name = pca.moments.correlation, work.letter("correlation")
    written = legible.of_array(work.numbers, R).exact if R.shape[0] <= _MOST_STANDARDIZED else None
    if not written or legible.is_ugly(written) or work.numbers.field.sample:
        diagonalize(work, name, None, pca.spectrum, pca.columns, "P")
        return
    eigen = eigh(R, rotation=pca.conventions.rotation and pca.count == pca.spectrum.size)
    columns = eigen.columns[: pca.count]
    pairs = zip(column_balls(columns, _BITS), column_balls(pca.columns, _BITS), strict=True)
    shown.require(all(acb(x).overlaps(acb(y)) for pair in pairs for x, y in zip(*pair, strict=True)), "the components")
    outer, work.numbers = work.numbers, Numbers(eigen.source.field)
    diagonalize(work, name, hand_sized(work, name, eigen.source.matrix), eigen.spectrum, columns, "P")
    work.numbers = outer


def _transposed(matrix: Formula | None) -> Formula | None:
    pieces = matrix.pieces if matrix else ()
    return matrix and Formula(*(Grid(tuple(zip(*x.rows, strict=True))) if isinstance(x, Grid) else x for x in pieces))


def _decimal_scores(pca: PCA, rows: Matrix, columns: Any, shape: tuple[int, int]) -> Formula:
    """Of the rows and columns that a shortened matrix shows."""
    field, scales = pca.moments.field, pca.scale_terms
    with ctx.workprec(_BITS):
        vectors = acb_mat(column_balls(columns, _BITS))
        if scales:
            deviations = [approximate(scale, _BITS) for scale in scales]
            vectors = acb_mat([[x / d for x, d in zip(row, deviations, strict=True)] for row in vectors.tolist()])
        balls = acb_mat(field.ball_matrix(rows, _BITS)) * vectors.transpose()
    down, across = (kept_lines(size, MOST_LINES) for size in shape)
    return shortened(*shape, lambda i, j: rounded(balls[down.index(i), across.index(j)]))


def _scores(work: Working, pca: PCA) -> Written:
    """One sample a row."""
    centered, field, columns = pca.moments.centered, work.numbers.field, pca.columns
    shape, p = (pca.moments.count, len(columns)), pca.spectrum.size
    rows = field.matrix([[centered[i, j] for j in range(p)] for i in kept_lines(shape[0], MOST_LINES)])
    if "P" in work.kept:
        if (flips := kept.signs_against(work.kept["P"], columns)) is None:
            data, down = terms_of(field, rows), kept_lines(shape[0], MOST_LINES)
            if scales := pca.scale_terms:
                data = Array([x / scale for x, scale in zip(row, scales, strict=True)] for row in data.rows)
            own = data @ work.kept["P"]
            return legible.by_entries(work.numbers, (shape[0], own.shape[1]), lambda i, j: own[down.index(i), j])
        columns = kept.flipped(columns, flips)
    exact = None
    if max(shape) <= MOST_LINES and not any(column.place.is_named for column in columns):
        rays = [Ray(work.numbers, column) for column in columns]
        images = [(ray.numbers.lifted(rows) * shown.column(ray.numbers, ray.entries).value).entries() for ray in rays]
        exact = over_lengths(rays, images, MOST_LINES)
    if field.sample or (exact and not legible.is_ugly(exact)):
        return Written(exact, None)
    return Written(exact, _decimal_scores(pca, rows, [columns[j] for j in kept_lines(shape[1], MOST_LINES)], shape))


def _score_step(work: Working, pca: PCA) -> None:
    conventions, P = pca.conventions, work.letter("P")
    data = work.letter("centered") if conventions.center else "A"
    written, scaled = _scores(work, pca), "W⁻¹" * conventions.standardize
    if conventions.samples == "rows":
        letters = formula("{} = {}{}{}", work.letter("scores"), data, scaled, P)
    else:
        letters, written = (
            formula("{} = {}ᵀ{}{}", work.letter("scores"), P, scaled, data),
            Written(*map(_transposed, written)),
        )
    reason = sentences(
        prose("The scores are the coordinates of the {}samples along the components.", "centred " * conventions.center),
        prose("$W$ is the diagonal matrix of the standard deviations.") if scaled else None,
        "Some courses call these the principal components.",
    )
    own = kept.own_matrix(work, "P") if "P" in work.kept else []
    work.step("The scores", "scores", reason, [*own, show(written.after(letters, brief=True))])


def pca_task(work: Working) -> None:
    pca, S = work.question.pca, work.letter("covariance")
    p, standardize = pca.spectrum.size, pca.conventions.standardize
    moments.up_to_covariance(work)
    if standardize:
        moments.correlation(work)
        _of_correlation(work, pca)
    else:
        G = hand_sized(work, S, pca.moments.covariance) if p <= work.most else None
        diagonalize(work, S, G, pca.spectrum, pca.columns, "P", count=None if p <= MOST_LINES else pca.count)
    total = legible.equated(
        work.numbers,
        formula("tr({})", work.letter("correlation") if standardize else S),
        work.numbers.term(pca.total_variance),
    )
    reason = sentences(
        "These eigenvectors are the components, and the variance along each is its eigenvalue.",
        prose("Its share is that over the total variance, ${}$.", total)
        if pca.total_variance
        else "No sample differs from another, so there is none to share.",
    )
    work.step("The variance explained", "explained", reason, [variance_table(work.numbers, pca)])
    _score_step(work, pca)
    pca.verify()
    name, P = work.letter("correlation") if standardize else S, work.letter("P")
    trace = trace_check(work, S, pca.moments.covariance, pca.spectrum) if not standardize and p <= MOST_LINES else None
    confirmed = say(
        "Exact arithmetic confirms that ${}{}{} = I$, and that ${}{}{}{}$ is diagonal{}.",
        *(P, work.star, P, P, work.star, name, P, ": the scores are uncorrelated" * pca.conventions.center),
    )
    reason = say("A change to an orthonormal basis keeps the total variance, and this one removes all covariance.")
    work.step("Check", None, reason, [show(trace) if trace else None, confirmed, *figures.of_data(pca.moments, pca)])


def answer(work: Working) -> list[Block]:
    summary, pca = Summary(work.numbers), work.question.pca
    summary.pca(pca, work.letter("P"), table=work.detail == "answer")
    return summary.finished(pca.assumptions)
