"""The tasks charpoly, eig and eigh, and the diagonalizing that other tasks borrow."""

from collections.abc import Iterator, Sequence

from exactpca.algebra.fields import Matrix
from exactpca.exact.columns import Column, is_quotient
from exactpca.exact.display import legible, values
from exactpca.exact.display.rays import Ray, by_columns
from exactpca.exact.display.summary import Summary, whole_matrix
from exactpca.exact.display.values import indexed
from exactpca.exact.eigen import Eigen
from exactpca.exact.spectrum import Spectrum
from exactpca.notation.elements import MOST_LINES
from exactpca.notation.formula import Formula, formula, join
from exactpca.notation.typography import superscript
from exactpca.render import Block, prose
from exactpca.render.wording import numeral, say, sentences, show
from exactpca.solutions import characteristic, figures, shown
from exactpca.solutions.eigenspaces import eigenspaces
from exactpca.solutions.orthogonal import normalizing
from exactpca.solutions.shown import Shown, aside, chain
from exactpca.solutions.steps import Working

_LONGEST_ANSWER = 3000
_LEFT_OUT = "The matrix is too large, or its entries too long, for that arithmetic to be shown."


def hand_sized(work: Working, name: str, matrix: Matrix | None) -> Shown | None:
    return work.named(name, matrix) if matrix is not None and work.by_hand(matrix) else None


def diagonalize(
    work: Working,
    name: str,
    G: Shown | None,
    spectrum: Spectrum,
    columns: Sequence[Column],
    part: str,
    *,
    count: int | None = None,
    whole: str = "w",
    unit: str = "v",
    result: str | None = None,
) -> dict[int, Ray]:
    """The steps from a symmetric matrix to its orthonormal eigenvectors. Only `count` eigenvalues are listed.

    The vectors are called `whole` and, once normalised, `unit`. Their matrix is `result`, or else the part's letter.
    """
    characteristic.characteristic_polynomial(work, name, G, spectrum, _polynomial_part(work))
    characteristic.roots(work, spectrum, count)
    if not columns:
        return {}
    rays = _eigenvectors(work, name, G, spectrum, columns, part, whole)
    kind = "symmetric" if work.numbers.field.is_real else "Hermitian"
    reason = sentences(
        prose("Divide each vector by its length."),
        prose("Vectors of different eigenvalues are orthogonal already, because ${}$ is {}.", name, kind)
        if len(spectrum.roots) > 1 < len(columns)
        else None,
        "Either sign will do for each." if work.numbers.field.is_real else "Any factor of modulus 1 will do for each.",
        "The last is chosen to make the determinant +1."
        if work.question.conventions.rotation and unit == "v"
        else None,
    )
    if unit == "u":
        reason = sentences(reason.text, prose("Ours give each $vᵢ$ a positive last entry."))
    blocks = normalizing(work, columns, rays, whole, unit, result or work.letter(part))
    work.step("Normalise the eigenvectors", part, reason, blocks)
    return rays


def _polynomial_part(work: Working) -> str:
    return "charpoly" if "charpoly" in work.question.parts else "eigenvalues"


def _eigenvectors(
    work: Working, name: str, G: Shown | None, spectrum: Spectrum, columns: Sequence[Column], part: str, whole: str
) -> dict[int, Ray]:
    letter = values.variable_of(work.numbers.field)
    reason = prose("For each eigenvalue, solve $({} − {}I)x = 0$ by row reduction.", name, letter)
    if not G:
        work.step("The eigenvectors", part, sentences(reason, _LEFT_OUT))
        return {}
    found = values.eigenvalues(spectrum)
    blocks, rays = eigenspaces(work, G, found, columns, whole, orthogonal=spectrum.is_orthogonal)
    if not spectrum.is_orthogonal and any(ray.numbers.variable for ray in rays.values()):
        scaled = ", which is then scaled to end in 1" if any(map(is_quotient, columns)) else ""
        blocks.append(say("Putting each named root into its formula gives its eigenvector $vᵢ${}.", scaled))
    freedom = "Any non-zero multiple of an eigenvector is one too, so choose one without fractions."
    pivots = "The symbols are taken to be such that no pivot is 0." if work.numbers.field.sample else None
    work.step("The eigenvectors", part, sentences(reason, freedom, pivots), blocks)
    return rays


def eigenvalue_matrix(work: Working, spectrum: Spectrum) -> Formula:
    entries = [place.term for place in spectrum.eigenvalues]
    letter = values.variable_of(work.numbers.field)
    written = values.diagonal(work.numbers, letter, entries, (spectrum.size,) * 2, MOST_LINES)
    return written.after(work.letter("eigenvalues"))


def eigenvalue_diagonal(work: Working, spectrum: Spectrum) -> Formula:
    """As in Λ = diag(175, 0), with names for long values."""
    entries = values.names(values.variable_of(work.numbers.field), range(spectrum.size))
    if spectrum.size <= work.most or spectrum.size <= 4:
        exact = list(filter(None, (legible.spelled(work.numbers, place.term, 12) for place in spectrum.eigenvalues)))
        entries = exact if len(exact) == spectrum.size and sum(x.width for x in exact) <= 50 else entries
    return formula("{} = diag({})", work.letter("eigenvalues"), join(", ", entries))


def trace_check(work: Working, name: str, G: Matrix, spectrum: Spectrum) -> Formula | None:
    """λ₁ + λ₂ = 175 = 35 + 140 = tr A. The roots of each factor add up to minus its second coefficient."""
    numbers, field = work.numbers, work.numbers.field
    sums = (f.extension.modulus[f.extension.degree - 1] * field.rational(-f.multiplicity) for f in spectrum.families)
    names = values.names(values.variable_of(field), range(G.nrows()))
    left = Shown(numbers, sum(sums, field.zero), join(" + ", names))
    if not legible.spelled(numbers, field.term(left.value)):
        return None
    diagonal = shown.total(shown.scalar(numbers, G[i, i]) for i in range(G.nrows()))
    trace = diagonal.written_as(formula("tr({})", name))
    return chain(left, shown.scalar(numbers, left.value), aside(diagonal, 60), trace)


def _products(work: Working, eigen: Eigen, rays: dict[int, Ray], whole: str) -> Iterator[Formula]:
    """Aw = λw for each vector that was written out, on one line each."""
    for j, ray in rays.items():
        numbers = ray.numbers
        if numbers.variable:
            continue
        value = next(v for v in values.eigenvalues(eigen.spectrum) if v.place is ray.column.place)
        A = Shown(numbers, numbers.lifted(eigen.source.matrix), formula("A"), is_letter=True)
        w = shown.column(numbers, ray.entries).called(indexed(whole, j))
        image = A * w
        entries = image.written_as(numbers.inline(image.value.entries()))
        scaled = (
            shown.scalar(numbers, value.element).called(
                indexed(value.letter, j if j in value.indices else value.indices[0])
            )
            * w
        )
        if len(entries.formula.text) <= 80:
            yield chain(image, entries, scaled)


def _check(work: Working, eigen: Eigen, rays: dict[int, Ray], whole: str) -> None:
    eigen.verify()
    P, D = work.letter("P"), work.letter("eigenvalues")
    blocks: list[Block] = []
    if products := list(_products(work, eigen, rays, whole)):
        blocks.append(show(*products))
    if trace := trace_check(work, "A", eigen.source.matrix, eigen.spectrum):
        blocks.append(show(trace))
    if eigen.is_orthonormal:
        blocks.append(say("Exact arithmetic confirms that $A{} = {}{}$ and ${}{}{} = I$.", P, P, D, P, work.star, P))
    elif eigen.is_diagonalizable:
        blocks.append(say("Exact arithmetic confirms that $A{} = {}{}$, and that ${}$ is invertible.", P, P, D, P))
    reason = say("$A$ must only scale each eigenvector, and the eigenvalues must add up to the trace.")
    work.step("Check", None, reason, [*blocks, *figures.of_eigen(eigen)])


def charpoly(work: Working) -> None:
    spectrum, A = work.question.eigen.spectrum, work.A
    characteristic.characteristic_polynomial(work, "A", hand_sized(work, "A", A.value), spectrum, "charpoly")
    numbers, field, size = work.numbers, work.numbers.field, spectrum.size
    letter = values.variable_of(field)
    diagonal = shown.total(shown.scalar(numbers, A.value[i, i]) for i in range(size))
    trace = shown.scalar(numbers, -spectrum.polynomial[size - 1])
    shown.require(diagonal.equals(trace), "the trace")
    power = formula("{}", letter + superscript(size - 1) if size > 2 else letter)
    reason = say(
        "In $det({}I − A)$, the {} must be minus the trace.",
        letter,
        prose("coefficient of ${}$", power) if size > 1 else "constant term",
    )
    short = legible.spelled(numbers, field.term(trace.value))
    work.step(
        "Check",
        None,
        reason,
        [show(chain(diagonal.written_as(formula("tr(A)")), aside(diagonal, 60), trace)) if short else None],
    )


def charpoly_answer(work: Working) -> list[Block]:
    summary, spectrum = Summary(work.numbers), work.question.eigen.spectrum
    letter = values.variable_of(work.numbers.field)
    start = Shown(
        work.numbers, spectrum.polynomial, formula("{}({}) = det({}I − A)", work.letter("charpoly"), letter, letter)
    )
    links = characteristic.polynomial_links(work.numbers, spectrum, spectrum.polynomial, _LONGEST_ANSWER)
    summary.is_abridged = not any(links)
    summary.blocks.append(show(chain(start, *links)))
    if spectrum.size % 2:
        summary.say("The size is odd, so this is $−det(A − {}I)$. Books use both.", letter)
    return summary.finished()


def eig(work: Working) -> None:
    eigen = work.question.eigen
    spectrum, G = eigen.spectrum, hand_sized(work, "A", work.A.value)
    characteristic.characteristic_polynomial(work, "A", G, spectrum, "charpoly")
    characteristic.roots(work, spectrum)
    rays = _eigenvectors(work, "A", G, spectrum, eigen.columns, "P", "v")
    P, D, count = work.letter("P"), work.letter("eigenvalues"), len(eigen.columns)
    vectors = whole_matrix(work.numbers, eigen).after(by_columns(P, "v", count), brief=True)
    if eigen.is_diagonalizable:
        template = "There are as many independent eigenvectors as rows, so $A = {}{}{}⁻¹$. Any order of the columns"
        reason = say(template + " will do, if the eigenvalues follow it.", P, D, P)
        work.step("Diagonalize", "P", reason, [show(vectors, eigenvalue_matrix(work, spectrum))])
    else:
        template = "A basis needs {} independent eigenvectors, but there {} only {}. So $A$ is not diagonalizable."
        work.step(
            "Too few eigenvectors",
            "P",
            say(template, numeral(spectrum.size), "are" if count > 1 else "is", numeral(count)),
        )
    _check(work, eigen, rays, "v")


def eigh(work: Working) -> None:
    eigen = work.question.eigen
    rays = diagonalize(work, "A", hand_sized(work, "A", work.A.value), eigen.spectrum, eigen.columns, "P")
    _check(work, eigen, rays, "w")


def eigen_answer(work: Working) -> list[Block]:
    summary, eigen = Summary(work.numbers), work.question.eigen
    P, D = work.letter("P"), work.letter("eigenvalues")
    summary.eigen(eigen, P)
    if eigen.is_diagonalizable:
        inverse = work.star if eigen.is_orthonormal else "⁻¹"
        summary.say("Then $A = {}{}{}{}$, with ${}$.", P, D, P, inverse, eigenvalue_diagonal(work, eigen.spectrum))
    return summary.finished(eigen.assumptions)
