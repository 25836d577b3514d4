"""The task gaussian."""

from exactpca.algebra.arrays import Array
from exactpca.algebra.functions import radical
from exactpca.algebra.terms import Term
from exactpca.exact.display import legible
from exactpca.exact.display.summary import Summary
from exactpca.inputs.exact import read_exact, terms_of
from exactpca.notation import writer
from exactpca.notation.elements import Numbers
from exactpca.notation.formula import Formula, formula
from exactpca.render import Block
from exactpca.render.wording import say, sentences, show
from exactpca.solutions import figures, shown
from exactpca.solutions.determinants import MOST_BY_HAND, Expansion, bars
from exactpca.solutions.eigen import diagonalize, hand_sized
from exactpca.solutions.shown import Shown, aside, chain, ending_at
from exactpca.solutions.steps import Working


def covariance_letter(work: Working) -> str:
    return "S" if "Σ" in work.question.letters.values() else "Σ"


def point_of(work: Working) -> Array:
    assert work.question.point is not None
    return work.question.point


def _squared_distance(work: Working) -> Term:
    return work.question.gaussian.squared_distances(point_of(work))[0]


def _determinant_and_inverse(work: Working, name: str) -> None:
    numbers, gaussian, S = work.numbers, work.question.gaussian, work.question.source.matrix
    p, field = S.nrows(), numbers.field
    by_hand = p <= MOST_BY_HAND and work.by_hand(S)
    rows = [[shown.scalar(numbers, x) for x in row] for row in S.tolist()] if by_hand else []
    determinant = Shown(numbers, S.det(), formula("det({})", name))
    method, links = "The expansion is too long to show.", []
    if by_hand:
        expansion = Expansion(rows)
        method, links = expansion.method, expansion.links(p <= 3 or work.is_full)
    reason = sentences("It measures the volume over which the probability is spread.", method)
    work.step(
        "The determinant", "determinant", reason, [show(ending_at(gaussian.determinant_term, determinant, *links))]
    )

    inverse = work.named(name + "⁻¹", gaussian.precision)
    shown.require(S * inverse.value == field.identity_like(S), "the inverse")
    link = None
    if not any(S[i, j] for i in range(p) for j in range(i)):
        method = "The matrix is diagonal, so invert each entry."
    elif by_hand:
        minors = [[[row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]] for i in range(p)] for j in range(p)]
        signed = [
            [-bars(m).value if (i + j) % 2 else bars(m).value for j, m in enumerate(row)]
            for i, row in enumerate(minors)
        ]
        adjugate = shown.matrix(numbers, field.matrix(signed))
        link = (
            aside(shown.scalar(numbers, determinant.value).reciprocal() * adjugate)
            if determinant.value != field.one
            else None
        )
        method = "Swap the diagonal entries, negate the other two" if p == 2 else "Transpose the matrix of cofactors"
        method += ", and divide by the determinant."
    else:
        method = "Row reduction finds it. That arithmetic is too long to show."
    work.step("The inverse", "inverse", say("{}", method), [work.result(chain(inverse, link), inverse.value)])


def _distance(work: Working, name: str) -> None:
    """The mean and the point may hold roots or symbols that the covariance does not, so all go in one field."""
    gaussian, y, d = work.question.gaussian, point_of(work), work.letter("mahalanobis")
    squared, blocks = _squared_distance(work), []
    letters = formula("{}² = (y − μ)ᵀ{}⁻¹(y − μ)", d, name)
    if work.by_hand(gaussian.precision):
        precision = terms_of(work.numbers.field, gaussian.precision)
        stacked = read_exact(Array([*precision.rows, y.entries, gaussian.mean_terms]))
        numbers = Numbers(stacked.field, work.numbers.decimals)
        *rows, point, mean = stacked.matrix.tolist()
        difference = shown.column(numbers, point) - shown.column(numbers, mean)
        z, inverse = shown.matrix(numbers, difference.value), shown.matrix(numbers, stacked.field.matrix(rows))
        blocks.append(show(chain(difference.written_as(formula("y − μ")), difference if any(mean) else None, z)))
        row = shown.matrix(numbers, z.value.transpose())
        products = [row * inverse * z, row * shown.matrix(numbers, inverse.value * z.value)]
        links = [Shown(numbers, x.value[0, 0], x.formula) for x in products]
        blocks.append(show(ending_at(squared, links[0].written_as(letters), *map(aside, links))))
    else:
        blocks.append(show(legible.equated(work.numbers, letters, squared)))
    blocks.append(show(legible.equated(work.numbers, d, radical(squared))))
    reason = say("It is the distance from the mean, counted in standard deviations along the way to $y$.")
    work.step("The Mahalanobis distance", "mahalanobis", reason, blocks)


def _density(work: Working, name: str) -> None:
    gaussian, p = work.question.gaussian, work.question.source.shape[0]
    squared, spell = _squared_distance(work), work.numbers.spell
    two_pi = writer.power(writer.Written("2π", r"2\pi", writer.PRODUCT), p)

    def form(distance: writer.Written, determinant: writer.Written) -> Formula:
        exponent = writer.total([("−", writer.quotient(distance, writer.digits(2)))])
        top = writer.Written(f"exp({exponent.text})", rf"\exp\left({exponent.latex}\right)")
        return Formula(writer.quotient(top, writer.radical(writer.product([two_pi, determinant]))).atom)

    square = writer.power(writer.named(work.letter("mahalanobis")), 2)
    working = formula("{}(y) = {}", work.letter("density"), form(square, writer.named(f"det({name})")))
    if all(legible.spelled(work.numbers, term, 30) for term in (squared, gaussian.determinant_term)):
        working = formula("{} = {}", working, form(spell(squared), spell(gaussian.determinant_term)))
    reason = say("It falls with the distance from the mean. The denominator makes the total probability 1.")
    value = legible.equated(work.numbers, working, gaussian.density_term(squared))
    work.step(
        "The density", "density", reason, [show(value), *figures.of_gaussian(gaussian, point_of(work).entries, squared)]
    )


def gaussian_task(work: Working) -> None:
    name, eigen = covariance_letter(work), work.question.eigen
    _squared_distance(work)  # refuses a singular covariance, for the reason that matters here
    _determinant_and_inverse(work, name)
    _distance(work, name)
    _density(work, name)
    if work.is_full:
        diagonalize(work, name, hand_sized(work, name, eigen.source.matrix), eigen.spectrum, eigen.columns, "P")
        return
    summary = Summary(work.numbers)
    summary.eigen(eigen, work.letter("P"))
    reason = say(
        "Points of equal density lie on ellipsoids about the mean. Their axes are the eigenvectors of ${}$, "
        "and the variance along each is its eigenvalue.",
        name,
    )
    work.step("The shape of the distribution", "eigenvalues", reason, summary.finished())


def answer(work: Working) -> list[Block]:
    summary, gaussian, squared = Summary(work.numbers), work.question.gaussian, _squared_distance(work)
    distance = legible.equated(work.numbers, work.letter("mahalanobis"), radical(squared))
    density = legible.equated(work.numbers, work.letter("density") + "(y)", gaussian.density_term(squared))
    summary.blocks.append(show(distance, density))
    return summary.finished(gaussian.assumptions)
