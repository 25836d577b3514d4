"""The task low-rank."""

from dataclasses import replace

from exactpca.exact.display import legible
from exactpca.exact.display.summary import Summary
from exactpca.exact.display.values import indexed
from exactpca.notation import writer
from exactpca.notation.formula import Formula, formula, join
from exactpca.notation.typography import subscript
from exactpca.render import Block, prose
from exactpca.render.wording import counted, say, sentences, show
from exactpca.solutions import shown
from exactpca.solutions.shown import aside, chain
from exactpca.solutions.singular import has_plain_layers, layers, sum_of_squares, up_to_partners
from exactpca.solutions.steps import Working
from exactpca.tasks.keys import frobenius_error


def approximation_name(work: Working) -> str:
    return work.letter("approximation").replace("ₖ", subscript(work.question.k))


def _error(work: Working) -> Formula:
    question = work.question
    svd, k = question.svd, question.k or 0
    name = formula("‖A − {}‖", approximation_name(work))
    if k < svd.rank:
        rest = sum_of_squares(range(k, svd.rank))
        root = Formula(writer.radical(writer.Written(rest.text, rest.latex, writer.SUM)).atom)
        name = formula("{} = {}", name, root if k + 1 < svd.rank else indexed("σ", k))
    return legible.equated(work.numbers, name, frobenius_error(svd.spectrum, k))


def low_rank(work: Working) -> None:
    svd, k, name = work.question.svd, work.question.k or 0, approximation_name(work)
    count = min(k, svd.rank)
    svd = replace(svd, conventions=replace(svd.conventions, form="compact"))  # the rest of U and V plays no part
    up_to_partners(work, svd, count)
    svd.verify()
    best = svd.truncated_terms(k)
    terms = [formula("{}{}{}{}", *(indexed(x, i) for x in "σuv"), work.star) for i in range(count)]
    working = (
        formula("{} = {}", name, join(" + ", terms if count <= 4 else [terms[0], "…", terms[-1]]))
        if terms
        else formula("{}", name)
    )
    if has_plain_layers(work, svd, count, 2 if count == 1 else 1):
        letters, outers = zip(*layers(work, svd, count), strict=True)
        found = shown.total(letters)
        pairs = zip(found.value.entries(), best.entries, strict=True)
        shown.require(all(shown.agrees(shown.scalar(found.numbers, x), term) for x, term in pairs), working)
        working = chain(found.called(name), found, aside(shown.total(outers), 90))
    places = svd.spectrum.eigenvalues
    reason = sentences(
        prose(
            "By the Eckart-Young theorem, the first {} of $A = ∑σᵢuᵢvᵢ{}$ {} a best approximation.",
            counted(k, "term") if k != 1 else "term",
            work.star,
            "give" if k != 1 else "gives",
        ),
        prose("$A$ has rank {} already, so nothing is lost.", svd.rank) if k >= svd.rank else None,
        prose("Since ${} = {}$, other choices are just as good.", indexed("σ", k - 1), indexed("σ", k))
        if 0 < k < svd.rank and places[k - 1] is places[k]
        else None,
    )
    work.step(
        "Keep the largest terms",
        "approximation",
        reason,
        [show(legible.of_array(work.numbers, best).after(working, brief=True))],
    )
    reason = say("The error is what was dropped. Its Frobenius norm is the root of the sum of its squared entries.")
    work.step("The error", "error", reason, [show(_error(work))])


def low_rank_answer(work: Working) -> list[Block]:
    summary, svd = Summary(work.numbers), work.question.svd
    summary.array(approximation_name(work), svd.truncated_terms(work.question.k or 0))
    summary.say("Its error in the Frobenius norm is ${}$.", _error(work))
    return summary.finished(svd.assumptions)
