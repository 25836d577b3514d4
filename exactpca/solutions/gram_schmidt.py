"""The task gram-schmidt."""

from exactpca.exact.display.rays import Ray
from exactpca.exact.display.summary import Summary
from exactpca.exact.display.values import indexed
from exactpca.exact.proof import are_orthogonal
from exactpca.render import Block, prose
from exactpca.render.wording import counted, say, sentences, show
from exactpca.solutions import shown
from exactpca.solutions.eigenspaces import null_space
from exactpca.solutions.orthogonal import Orthogonalizer, inner_product, normalizing
from exactpca.solutions.steps import Working


def gram_schmidt(work: Working) -> None:
    A, columns, numbers = work.A, work.question.basis, work.numbers
    rank, Q = A.value.rank(), work.letter("Q")
    rays = {j: Ray(numbers, column) for j, column in enumerate(columns)} if work.by_hand(A.value) else {}
    reason = prose(
        "Take the columns $aⱼ$ in order, and subtract from each its projections onto the vectors found so far."
    )
    blocks: list[Block] = []
    if work.by_hand(A.value) and all(ray.is_spelled for ray in rays.values()):
        process = Orthogonalizer(numbers)
        for j, vector in enumerate(A.value.transpose().tolist()):
            blocks += process.add(vector, indexed("a", j), indexed("w", len(process.found)), work.is_full)
        shown.require(process.vectors == [rays[j].entries for j in range(rank)], "Gram-Schmidt")
        freedom = "Normalising is left to the end, which keeps square roots out of the arithmetic."
    else:
        rays, freedom = {}, "The matrix is too large, or its entries too long, for that arithmetic to be shown."
    work.step("Make the vectors orthogonal", "Q", sentences(reason, freedom), blocks)
    if extra := {j: ray for j, ray in rays.items() if j >= rank}:
        template = "A basis needs {}, which must be orthogonal to every column of $A$. So solve ${}x = 0$."
        purpose = say(template, counted(len(extra), "more vector"), A.adjoint.formula)
        work.step("Complete the basis", "Q", purpose, null_space(work, A.adjoint, extra, "w", orthogonal=True))
    if not columns:
        return
    purpose = say("Divide each vector by its length. Either sign will do for each.")
    work.step("Normalise", "Q", purpose, normalizing(work, columns, rays, "w", "q", Q))
    shown.require(are_orthogonal([column.direction for column in columns]), "the orthogonality of the basis")
    purpose = say("The inner product of any two of the vectors must be 0, and then ${}{}{} = I$.", Q, work.star, Q)
    w = [shown.column(numbers, ray.entries).called(indexed("w", j)) for j, ray in rays.items()]
    products = [inner_product(w[i], w[j]) for j in range(len(w)) for i in range(j)]
    if len(columns) > 1:
        work.step("Check", None, purpose, [show(*products) if products else say("Exact arithmetic confirms it.")])


def answer(work: Working) -> list[Block]:
    summary, columns = Summary(work.numbers), work.question.basis
    if columns:
        summary.unit_columns(work.letter("Q"), "q", columns, work.question.source.shape[0])
    else:
        summary.say("Every column is zero, so the basis is empty.")
    if work.numbers.field.sample:
        summary.say("This holds wherever the symbols make no denominator 0.")
    return summary.finished()
