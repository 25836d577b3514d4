"""What is right for each part, in the true world or in another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactpca.algebra.arrays import Array
from exactpca.algebra.functions import radical
from exactpca.algebra.terms import ONE, ZERO, Term, horner, number, total
from exactpca.checking.approximation import TiedApproximation
from exactpca.checking.fixed import Fixed
from exactpca.checking.frames import Frame, score_frame, span_frame
from exactpca.checking.lists import Values
from exactpca.checking.roundings import Reading
from exactpca.checking.sheet import Order, Sheet
from exactpca.checking.shown import shown
from exactpca.checking.vectors import Vectors
from exactpca.checking.verdicts import Fault, Match, Target
from exactpca.checking.worlds import World
from exactpca.core.names import SVD_TASKS
from exactpca.exact.columns import root_at
from exactpca.exact.spectrum import Spectrum
from exactpca.inputs.exact import terms_of
from exactpca.render import Text, prose
from exactpca.tasks.keys import frobenius_error


@dataclass
class AnyOf:
    """The first is the usual form, and explains what is wrong."""

    targets: Sequence[Target]

    def match(self, reading: Reading) -> Match | None:
        return next((match for target in self.targets if (match := target.match(reading))), None)

    def explain(self, reading: Reading) -> Fault:
        return self.targets[0].explain(reading)


def with_unit_diagonal(R: Array) -> Array:
    return Array([ONE if i == j else x for j, x in enumerate(row)] for i, row in enumerate(R.rows))


def row(*entries: Term) -> Array:
    return Array([entries], flat=True)


def single(*values: Term) -> Fixed:
    return Fixed(list(map(row, values)))


def value_order(spectrum: Spectrum, length: int = 0) -> list[int]:
    """The index of each eigenvalue among the distinct ones, with zeros added up to a length."""
    order = [index for index, (_, family) in enumerate(spectrum.roots) for _ in range(family.multiplicity)]
    return order + [len(spectrum.roots) - (spectrum.rank < spectrum.size)] * (length - len(order))


def _eigenvalues(spectrum: Spectrum) -> list[Term]:
    return [place.term for place, _ in spectrum.roots]


def _why_not_eigenvalue(spectrum: Spectrum, letter: str) -> Any:
    def reason(value: Term, rounded: bool) -> Text:
        if spectrum.size > 12:
            return ""
        determinant = horner(map(spectrum.field.term, spectrum.polynomial.coeffs()), value)
        return prose(f": there, $det(λI − {letter}) = {{}}$", shown(determinant, rounded))

    return reason


def _component_counts(sheet: Sheet, world: World) -> Sequence[int]:
    p, k = world.spectrum.size, sheet.question.k
    return range(k, p + 1) if k and k <= p else sorted({p, min(p, world.moments.count)})


def _eigenvalue_target(sheet: Sheet, world: World, partial: bool) -> Values:
    question, spectrum = sheet.question, world.spectrum
    values, counts, length = _eigenvalues(spectrum), [spectrum.size], 0
    if question.task == "pca":
        counts = list(_component_counts(sheet, world))
    elif question.task in ("svd", "low-rank"):
        values, counts, length = (
            [*values, ZERO],
            sorted({*question.source.shape, spectrum.rank} - {0}),
            max(question.source.shape),
        )
    letter = {"pca": "R" if question.conventions.standardize else "S", "gaussian": "Σ"}.get(question.task, "A")
    return Values(
        values,
        value_order(spectrum, length),
        counts,
        "λ",
        "an eigenvalue",
        ordered=question.task == "pca" and sheet.rules.ordered,
        may_be_partial=partial,
        may_be_distinct=question.task not in ("svd", "low-rank"),
        reason=_why_not_eigenvalue(spectrum, "AᵀA" if question.task in SVD_TASKS else letter),
    )


def _singular_value_target(part: str, sheet: Sheet, world: World, partial: bool) -> Values:
    spectrum, (m, n) = world.spectrum, sheet.question.source.shape
    roots = [root_at(place, place.extension.generator) for place, _ in spectrum.roots]
    least = min(spectrum.rank, *sheet.form)
    return Values(
        [*roots, ZERO],
        value_order(spectrum, max(m, n)),
        range(min(least, m, n), max(m, n) + 1),
        "σ",
        "a singular value",
        ordered=sheet.rules.ordered,
        shapes=[sheet.form] if part == "Sigma" else [sheet.form, (min(m, n),) * 2],
        may_be_partial=partial,
        unrooted=[*_eigenvalues(spectrum), ZERO],
    )


def _share_target(sheet: Sheet, world: World, order: Order | None) -> Target:
    spectrum, k = world.spectrum, sheet.question.k
    variance = -spectrum.polynomial[spectrum.size - 1] or spectrum.field.one
    shares = [place.value(place.extension.generator / place.extension.lift(variance)) for place, _ in spectrum.roots]
    indices, counts = value_order(spectrum), _component_counts(sheet, world)
    targets: list[Target] = []
    for scale in (number(1), number(100)):
        values = [scale * share for share in shares]
        slots = order and order.slots(indices)
        targets.append(
            Values(
                values, indices, counts, "r", "a share of the variance", sheet.rules.ordered, slots, may_be_partial=True
            )
        )
        if k:
            targets.append(single(total(values[index] for index in indices[:k])))
    return AnyOf(targets)


def _vector_target(part: str, sheet: Sheet, world: World, order: Order | None, partial: bool) -> Vectors:
    question, task = sheet.question, sheet.question.task
    frame: Frame
    companion = None
    is_matrix = not sheet.givens[part].is_numbered
    if part == "Q":
        frame = span_frame(question.source, question.basis[: question.source.matrix.rank()])
        return Vectors(
            frame,
            range(len(question.basis), frame.dimension + 1),
            ordered=True,
            may_be_partial=partial,
            is_matrix=is_matrix,
        )
    if part == "U":
        frame, counts = world.left_frame if world.is_true else world.frame, [sheet.form[0]]
        companion = sheet.companions.get("V" if "V" in sheet.givens else "P")
    elif part == "V":
        frame, counts = world.frame, [sheet.form[1]]
    elif task == "pca":
        frame, counts = world.frame, list(_component_counts(sheet, world))
        if part == "scores":
            divisor = world.moments.field.term(world.moments.divisor)
            frame, companion = score_frame(frame, world.standardized, divisor), sheet.companions.get("P")
    else:
        frame, counts = world.frame, [len(world.frame.order)]
    ordered = sheet.rules.ordered and (part in ("U", "V") or task == "pca")
    slots = order and order.slots(frame.order)
    return Vectors(
        frame, counts, task != "eig", ordered, slots, companion if world.is_true else None, partial, is_matrix
    )


def _moment_target(part: str, sheet: Sheet, world: World) -> Fixed:
    standardize, layout = sheet.question.conventions.standardize, sheet.question.moments.laid_out
    if part == "mean":
        field, sums, count = world.moments.field, world.moments.sums, world.moments.count
        # With center=False, what is subtracted is not the mean.
        return Fixed(
            [row(*map(field.term, x)) for x in ([s / field.rational(count) for s in sums], world.moments.mean)]
        )
    if part == "centered":
        forms = [world.centered, *([world.standardized] if standardize and world.is_true else [])]
        return Fixed(list(map(world.moments.laid_out if world.recipe else layout, forms)))
    if part == "covariance":
        return Fixed([world.covariance.terms, *([world.correlation] if standardize else [])])
    R = world.correlation
    # A constant feature's correlation with itself is as undefined as the rest, so 1 will do there too.
    return Fixed([R, with_unit_diagonal(R)] if world.is_true and not all(world.moments.variances) else [R])


def _approximation_target(sheet: Sheet) -> Target:
    question, k = sheet.question, sheet.question.k or 0
    order = value_order(question.svd.spectrum)
    if 0 < k < question.svd.rank and order[k - 1] == order[k]:
        return TiedApproximation(question.source.terms, k, question.svd.spectrum, sheet.world.frame)
    return Fixed([question.svd.truncated_terms(k)])


def _gaussian_target(part: str, sheet: Sheet) -> Fixed:
    gaussian = sheet.question.gaussian
    if part == "determinant":
        return single(gaussian.determinant_term)
    if part == "inverse":
        return Fixed([terms_of(gaussian.source.field, gaussian.precision)])
    (squared,) = gaussian.squared_distances(sheet.question.point)
    return single(radical(squared) if part == "mahalanobis" else gaussian.density_term(squared))


def _named(forms: dict[str, Array], name: str) -> list[Array]:
    return [forms[name]] if name in forms else list(forms.values())


def target_of(part: str, sheet: Sheet, world: World, order: Order | None = None, partial: bool = False) -> Target:
    question = sheet.question
    field, A = question.source.field, question.source.matrix
    match part:
        case "charpoly":
            monic = row(*map(field.term, reversed(question.eigen.spectrum.polynomial.coeffs())))
            forms = {"λI-A": monic, "A-λI": monic.scaled(number(-1) ** A.nrows())}
            return Fixed(_named(forms, sheet.givens[part].letter), is_polynomial=True)
        case "mean" | "centered" | "covariance" | "correlation":
            return _moment_target(part, sheet, world)
        case "gram" | "AtA" | "AAt":
            named = sheet.givens[part].letter if part == "gram" else part
            pairs = [(field.adjoint(A), A)] * (named != "AAt") + [(A, field.adjoint(A))] * (named != "AtA")
            height = terms.shape[0] if (terms := sheet.givens[part].terms) else 0
            fitting = [pair for pair in pairs if pair[0].nrows() == height] or [min(pairs, key=lambda x: x[0].nrows())]
            return Fixed([terms_of(field, left * right) for left, right in fitting])
        case "eigenvalues":
            return _eigenvalue_target(sheet, world, partial)
        case "singular_values" | "Sigma":
            return _singular_value_target(part, sheet, world, partial)
        case "explained":
            return _share_target(sheet, world, order)
        case "approximation":
            return _approximation_target(sheet)
        case "error":
            spectrum, k = question.svd.spectrum, question.k or 0
            norms = {"F": row(frobenius_error(spectrum, k)), "2": row([*question.svd.value_terms, ZERO][k])}
            return Fixed(_named(norms, sheet.givens[part].letter))
        case "determinant" | "inverse" | "mahalanobis" | "density":
            return _gaussian_target(part, sheet)
    return _vector_target(part, sheet, world, order, partial)
