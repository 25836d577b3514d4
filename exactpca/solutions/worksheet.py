"""The task worksheet: from data to the full SVD, in seven parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from exactpca.exact.display import legible, values
from exactpca.exact.display.summary import Summary, assumed
from exactpca.inputs.exact import terms_of
from exactpca.notation.formula import join
from exactpca.render import Block, Text, prose
from exactpca.render.wording import say, sentences, show
from exactpca.solutions import moments, shown, singular
from exactpca.solutions.eigen import diagonalize, eigenvalue_matrix, hand_sized
from exactpca.solutions.steps import Working


@contextmanager
def _part(work: Working, letter: str) -> Iterator[None]:
    start = len(work.steps)
    yield
    work.steps[start:] = [replace(step, label=f"({letter})") for step in work.steps[start:]]


def _products(work: Working) -> shown.Shown | None:
    A, svd = work.A, work.question.svd
    _, outer = singular.gram(work, A, A.adjoint)
    reason = say("Its entries are the inner products of the rows of $A$.")
    work.step(prose("The product $AA{}$", work.star), "AAt", reason, [outer])
    T, inner = singular.gram(work, A.adjoint, A, work.letter("AtA"))
    entries, field = A.value.entries(), work.numbers.field
    trace = legible.spelled(work.numbers, field.term(field.dot(map(field.conjugate, entries), entries)))
    shared = say(
        "Both products are {}, with rank {}{}. They have the same non-zero eigenvalues, "
        "because $A{}Av = λv$ gives $AA{}(Av) = λ(Av)$.",
        "symmetric" if field.is_real else "Hermitian",
        svd.rank,
        prose(" and trace ${}$", trace) if trace else " and the same trace",
        work.star,
        work.star,
    )
    reason = say("Its entries are the inner products of the columns of $A$.")
    work.step(prose("The product $A{}A$", work.star), "AtA", reason, [inner, shared])
    return T


def _bridge(work: Working) -> Text | None:
    """Course notes often blur this, so say which matrix the singular values belong to."""
    data, numbers, conventions = work.question.moments, work.numbers, work.question.conventions
    if not any(data.mean) or not numbers.field.is_real or len(data.sums) > work.most:
        return None
    S = work.named(work.letter("covariance"), data.covariance)
    mean = shown.column(numbers, data.mean).called(work.letter("mean"))
    product = work.A.adjoint * work.A if conventions.samples == "rows" else work.A * work.A.adjoint
    divisor, n = shown.scalar(numbers, data.divisor), shown.whole(numbers, data.count)
    identity = shown.chain(product, shown.combination([(divisor, S), (n, mean * mean.adjoint)]))
    template = "They are those of $A$, not of the centred data, so they do not give the eigenvalues of ${}$: here ${}$."
    return prose(template, S.formula, identity)


def worksheet(work: Working) -> None:
    svd, name = work.question.svd, work.letter("AtA")
    V, U = singular.sides(svd)
    with _part(work, "a"):
        moments.mean(work)
        moments.center(work)
    with _part(work, "b"):
        moments.covariance(work)
    with _part(work, "c"):
        moments.correlation(work)
    with _part(work, "d"):
        T = _products(work)
    with _part(work, "e"):
        diagonalize(work, name, T and hand_sized(work, name, T.value), svd.spectrum, V.columns, "P")
        P, last = work.letter("P"), work.steps[-1]
        diagonal = join(", ", values.names(values.variable_of(work.numbers.field), range(V.size)))
        Omega = work.letter("eigenvalues")
        ending = say("So ${} = {}{}{}{}$, with ${} = diag({})$.", name, P, Omega, P, work.star, Omega, diagonal)
        work.steps[-1] = replace(last, blocks=(*last.blocks, ending))
    with _part(work, "f"):
        singular.singular_values(
            work, svd, sentences(_bridge(work), prose("Take ${} = {}$.", work.letter("V"), P)).text
        )
        found = singular.partners(work, svd, V, U)
    with _part(work, "g"):
        singular.complete(work, svd, found or U, assembled=found is not None)
        singular.check(work, svd)


def answer(work: Working) -> list[Block]:
    """Each part of the working ends in its result, so the parts are gathered only where the working is left out."""
    if work.detail != "answer":
        return assumed(work.question.svd.assumptions)
    summary, data, svd, A = Summary(work.numbers), work.question.moments, work.question.svd, work.A
    summary.mean(work.letter("mean"), list(map(data.field.term, data.mean)))
    summary.matrix(
        work.letter("centered"), legible.of_matrix(work.numbers, moments.laid_out(work, "", data.centered).value)
    )
    summary.array(work.letter("covariance"), terms_of(data.field, data.covariance))
    moments.add_correlation(work, summary)
    summary.blocks += [singular.gram(work, A, A.adjoint)[1], singular.gram(work, A.adjoint, A, work.letter("AtA"))[1]]
    summary.blocks.append(show(eigenvalue_matrix(work, svd.spectrum)))
    summary.say("${} = {}$, and ${}$ with", work.letter("P"), work.letter("V"), singular.factorization(work))
    summary.svd(svd, work.letter("U"), work.letter("Sigma"), work.letter("V"))
    return summary.finished(svd.assumptions)
