"""The task worksheet: from data to the full SVD, in seven parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from exactpca.exact.display import legible
from exactpca.exact.display.summary import Summary, assumed
from exactpca.inputs.exact import terms_of
from exactpca.render import Block, prose
from exactpca.render.wording import say, show
from exactpca.solutions import moments, shown, singular
from exactpca.solutions.eigen import diagonalize, eigenvalue_diagonal, eigenvalue_matrix, hand_sized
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


def _bridge(work: Working) -> Block | None:
    """Course notes often blur this, so say which matrix the singular values belong to."""
    data, numbers, conventions = work.question.moments, work.numbers, work.question.conventions
    if not any(data.mean) or not numbers.field.is_real or len(data.sums) > work.most:
        return None
    S = work.named(work.letter("covariance"), data.covariance)
    mean = shown.column(numbers, data.mean).called(work.letter("mean"))
    product = work.A.adjoint * work.A if conventions.samples == "rows" else work.A * work.A.adjoint
    divisor, n = shown.scalar(numbers, data.divisor), shown.whole(numbers, data.count)
    identity = shown.chain(product, shown.combination([(divisor, S), (n, mean * mean.adjoint)]))
    template = (
        "These belong to $A$ itself. The rule $λ = σ²/{}$ for ${}$ holds only for the centred matrix ${}$, since ${}$."
    )
    return say(template, "(n − 1)" if conventions.ddof else "n", S.formula, work.letter("centered"), identity)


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
        Omega, diagonal = work.letter("eigenvalues"), eigenvalue_diagonal(work, svd.spectrum)
        ending = say("So ${} = {}{}{}{}$, with ${}$.", name, P, Omega, P, work.star, diagonal)
        work.steps[-1] = replace(last, blocks=(*last.blocks, ending))
    with _part(work, "f"):
        singular.singular_values(work, svd, prose("Take ${} = {}$.", work.letter("V"), P), _bridge(work))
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
