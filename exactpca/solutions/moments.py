"""The tasks covariance and correlation: means, centring and the product."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

from exactpca.algebra.fields import Matrix
from exactpca.exact.display import legible
from exactpca.exact.display.summary import Summary, vector_equation
from exactpca.exact.display.values import indexed
from exactpca.inputs.exact import terms_of
from exactpca.notation import writer
from exactpca.notation.elements import MOST_LINES
from exactpca.notation.formula import Formula, formula
from exactpca.notation.typography import subscript
from exactpca.notation.writer import POWER, SUM
from exactpca.render import Block, Text, prose
from exactpca.render.wording import listed, say, sentences, show
from exactpca.solutions import figures, shown
from exactpca.solutions.orthogonal import squared_size
from exactpca.solutions.shown import Shown, aside, chain, ending_at
from exactpca.solutions.steps import Working

_MOST_FEATURES = 4
"""Up to here, each entry of a mean or a correlation is worked out."""
_LEFT_OUT = "The data is too large for the sums to be written out."


def laid_out(work: Working, name: str, rows: Matrix) -> Shown:
    """A matrix with one sample a row, laid out as the data is."""
    return work.named(name, rows if work.question.conventions.samples == "rows" else rows.transpose())


def data_rows(work: Working) -> Matrix:
    """One sample a row."""
    return laid_out(work, "A", work.question.source.matrix).value


def _entry_name(letter: str, i: int, j: int) -> str:
    return letter + (subscript(i + 1) + subscript(j + 1) if letter[-1].isalpha() else f"({i + 1}, {j + 1})")


def mean(work: Working) -> None:
    numbers, moments, letter = work.numbers, work.question.moments, work.letter("mean")
    n, p, sums = moments.count, len(moments.sums), []
    if n <= MOST_LINES and p <= work.most and legible.is_short(numbers, data_rows(work), MOST_LINES):
        for j, feature in enumerate(data_rows(work).transpose().tolist()):
            average = shown.total(shown.scalar(numbers, x) for x in feature) / shown.whole(numbers, n)
            value = shown.scalar(numbers, moments.mean[j])
            sums.append(chain(value.called(indexed(letter, j)), aside(average), value))
    feature = work.question.conventions.feature_name
    reason = prose("Each {} is one feature. Add it up and divide by $n = {}$.", feature, n)
    vector = vector_equation(numbers, letter, list(map(numbers.term, moments.mean)))
    work.step("The mean", "mean", sentences(reason, None if sums else _LEFT_OUT), [show(*sums, vector)])


def center(work: Working) -> None:
    numbers, moments = work.numbers, work.question.moments
    centered = laid_out(work, work.letter("centered"), moments.centered)
    arithmetic = None
    if work.by_hand(data_rows(work)):
        cells = [
            [shown.scalar(numbers, x) - shown.scalar(numbers, m) for x, m in zip(row, moments.mean, strict=True)]
            for row in data_rows(work).tolist()
        ]
        rows = cells if work.question.conventions.samples == "rows" else list(zip(*cells, strict=True))
        arithmetic = aside(shown.arranged(rows), 110 if work.is_full else 64) if any(moments.mean) else None
    feature = work.question.conventions.feature_name
    reason = say("Subtract the mean from each sample, so that every {} adds up to 0.", feature)
    work.step(
        "Centre the data", "centered", reason, [work.result(chain(centered, arithmetic), centered.value, brief=True)]
    )


def scatter_factors(work: Working) -> tuple[Shown, Shown]:
    """The two matrices whose product holds the sums of products of the features."""
    question = work.question
    name = work.letter("centered") if question.conventions.center else "A"
    data = laid_out(work, name, question.moments.centered)
    if question.conventions.samples == "rows":
        return data.adjoint, data
    if work.numbers.field.is_real:
        return data, data.adjoint
    rows = Shown(work.numbers, question.moments.centered, formula("{}ᵀ", name), POWER, is_letter=True)
    return rows.adjoint, rows


def _entries(work: Working, letter: str) -> Iterator[Formula]:
    numbers, moments = work.numbers, work.question.moments
    features, divisor = moments.centered.transpose().tolist(), shown.scalar(numbers, moments.divisor)
    for i, j in combinations_with_replacement(range(len(features)), 2):
        pairs = zip(map(numbers.field.conjugate, features[i]), features[j], strict=True)
        terms = (
            shown.scalar(numbers, x) ** 2 if x == y else shown.scalar(numbers, x) * shown.scalar(numbers, y)
            for x, y in pairs
        )
        value = shown.scalar(numbers, moments.covariance[i, j])
        yield chain(value.called(_entry_name(letter, i, j)), aside(shown.total(terms) / divisor), value)


def covariance(work: Working) -> None:
    numbers, moments, conventions = work.numbers, work.question.moments, work.question.conventions
    S = work.named(work.letter("covariance"), moments.covariance)
    left, right = scatter_factors(work)
    share = shown.scalar(numbers, moments.divisor).reciprocal()
    links: list[Shown | None] = []
    entries: list[Block] = []
    if by_hand := legible.is_short(numbers, moments.centered, MOST_LINES) and len(moments.sums) <= work.most:
        product, sums = work.product(left, right), work.spelled(left * right)
        links = [link if moments.divisor == numbers.field.one else share * link for link in (product, sums) if link]
        entries = [show(*_entries(work, work.letter("covariance")))] if work.is_full else []
    divisor = shown.scalar(numbers, moments.divisor).called(conventions.divisor_name)
    divisor.binding = SUM if conventions.ddof else divisor.binding
    reason = sentences(
        prose(
            "Entry $(i, j)$ sums the products of {}features $i$ and $j$ over the samples, and divides by ${} = {}$.",
            "centred " * conventions.center,
            conventions.divisor_name,
            conventions.divisor(moments.count),
        ),
        "The diagonal holds the variances." if conventions.center else "The mean is not subtracted, as asked.",
        None if by_hand else _LEFT_OUT,
    )
    working = chain(S, divisor.reciprocal() * (left * right), *links)
    work.step(
        "The covariance matrix", "covariance", reason, [*entries, work.result(working, S.value, brief=work.is_terse)]
    )


def constant_features(work: Working) -> Text:
    moments, name = work.question.moments, work.question.conventions.feature_name
    constant = [j + 1 for j, variance in enumerate(moments.variances) if not variance]
    which: list[Text | int] = [*constant[:12], *[f"{len(constant) - 12} more"] * (len(constant) > 12)]
    if not constant:
        return ""
    subject = f"{name.capitalize()}s {{}} are" if len(constant) > 1 else f"{name.capitalize()} {{}} is"
    return prose(subject + " constant, with variance 0.", listed(which))


def correlation(work: Working) -> None:
    numbers, moments, question = work.numbers, work.question.moments, work.question
    R, S, p = work.letter("correlation"), work.letter("covariance"), len(moments.sums)
    root = Formula(writer.radical(writer.named(f"{S}ᵢᵢ{S}ⱼⱼ")._replace(binding=writer.PRODUCT)).atom)
    rule = prose("Divide each covariance by the two standard deviations: ${}ᵢⱼ = {}ᵢⱼ/{}$.", R, S, root)
    if not question.has_correlation:
        ending = "That would be a division by 0, so the correlation matrix is undefined. The covariance is still valid."
        work.step(
            "The correlation matrix", "correlation", sentences(rule), [sentences(constant_features(work), ending)]
        )
        return
    equations = []
    if p <= (work.most if work.is_full else _MOST_FEATURES) and legible.is_short(
        numbers, moments.covariance, work.most
    ):
        for i, j in combinations(range(p), 2):
            a, b, c = (shown.scalar(numbers, moments.covariance[place]) for place in ((i, j), (i, i), (j, j)))
            if b.value and c.value:
                ratio = a / (b * c).root()
                equations.append(
                    ending_at(moments.correlation[i, j], ratio.called(_entry_name(R, i, j)), aside(ratio, 70))
                )
    if constant := constant_features(work):
        note = prose("{} Those correlations are undefined, and are taken as 0 as asked.", constant)
    else:
        note = prose("The diagonal is 1, and the divisor cancels.")
    matrix = legible.of_array(numbers, moments.correlation).after(R, brief=question.task != "correlation")
    work.step(
        "The correlation matrix",
        "correlation",
        sentences(rule, note),
        [show(*equations) if equations else None, show(matrix)],
    )


def up_to_covariance(work: Working) -> None:
    if work.question.conventions.center:
        mean(work)
        center(work)
    covariance(work)


def _check(work: Working) -> None:
    """The variance again, by the other formula: the mean of the squares less the square of the mean."""
    numbers, field, moments = work.numbers, work.numbers.field, work.question.moments
    rows = data_rows(work)
    feature = [rows[i, 0] for i in range(moments.count)]
    squares = shown.scalar(numbers, field.dot(map(field.conjugate, feature), feature))
    n, average = shown.whole(numbers, moments.count), shown.scalar(numbers, moments.mean[0])
    variance = (squares - n * squared_size(average)) / shown.scalar(numbers, moments.divisor)
    value = shown.scalar(numbers, moments.covariance[0, 0])
    reason = say(
        "A variance also comes from the raw data: the sum of squares, less $n$ times the squared mean, over ${}$.",
        work.question.conventions.divisor_name,
    )
    working = chain(value.called(_entry_name(work.letter("covariance"), 0, 0)), variance, value)
    work.step("Check", None, reason, [show(working) if working.width < 300 else None, *figures.of_data(moments)])


def covariance_task(work: Working) -> None:
    up_to_covariance(work)
    _check(work)


def correlation_task(work: Working) -> None:
    up_to_covariance(work)
    correlation(work)
    _check(work)


def add_correlation(work: Working, summary: Summary) -> None:
    if work.question.has_correlation:
        summary.array(work.letter("correlation"), work.question.moments.correlation)
    else:
        summary.say("{} So the correlation matrix is undefined.", constant_features(work))


def answer(work: Working) -> list[Block]:
    summary, moments = Summary(work.numbers), work.question.moments
    if work.question.task == "correlation":
        add_correlation(work, summary)
    else:
        summary.array(work.letter("covariance"), terms_of(moments.field, moments.covariance))
    return summary.finished()
