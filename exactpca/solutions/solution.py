"""A question with its working."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from exactpca.algebra.functions import close
from exactpca.core.conventions import require_choice
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.entries import read_terms
from exactpca.render import Block, Displayable, Document, Figure
from exactpca.solutions import eigen, gaussian, gram_schmidt, low_rank, moments, principal, singular, worksheet
from exactpca.solutions.export import Export
from exactpca.solutions.statements import TITLES, statement
from exactpca.solutions.steps import DETAILS, Detail, Step, Via, Working
from exactpca.tasks.question import Question, pose, require_known


class _Method(NamedTuple):
    work: Callable[[Working], None]
    answer: Callable[[Working], list[Block]]


_METHODS = {
    "charpoly": _Method(eigen.charpoly, eigen.charpoly_answer),
    "eig": _Method(eigen.eig, eigen.eigen_answer),
    "eigh": _Method(eigen.eigh, eigen.eigen_answer),
    "gram-schmidt": _Method(gram_schmidt.gram_schmidt, gram_schmidt.answer),
    "covariance": _Method(moments.covariance_task, moments.answer),
    "correlation": _Method(moments.correlation_task, moments.answer),
    "pca": _Method(principal.pca_task, principal.answer),
    "svd": _Method(singular.svd_task, singular.svd_answer),
    "low-rank": _Method(low_rank.low_rank, low_rank.low_rank_answer),
    "gaussian": _Method(gaussian.gaussian_task, gaussian.answer),
    "worksheet": _Method(worksheet.worksheet, worksheet.answer),
}
_SMALL, _MOST_LINES = 4, 250
_FOUND_WITH = {"D": "eigenvalues", "Vt": "V", "singular_values": "Sigma"}
"""The parts that have no step of their own."""


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Displayable):
    question: Question
    steps: tuple[Step, ...]
    """The working, and last the answer."""
    detail: Detail = "outline"

    @classmethod
    def of(cls, question: Question, detail: Detail = "outline", via: Via | None = None) -> "Solution":
        require_choice("detail", detail, DETAILS)
        require_choice("via", via, (None, "AtA", "AAt"))
        if via and question.task not in ("svd", "low-rank"):
            raise ExactPCAError("via applies only to svd and low-rank")
        solution = cls._worked(Working(question, detail, via))
        # Only a worksheet comes near the length that a small problem is allowed.
        small = question.task == "worksheet" and detail == "outline" and max(question.source.shape) <= _SMALL
        if small and solution.render().count("\n") >= _MOST_LINES:
            return cls._worked(Working(question, detail, via, is_terse=True))
        return solution

    @classmethod
    def _worked(cls, work: Working) -> "Solution":
        question, detail, method = work.question, work.detail, _METHODS[work.question.task]
        if detail != "answer":
            method.work(work)
        steps = [replace(step, label=step.label or f"{number}.") for number, step in enumerate(work.steps, start=1)]
        if answer := method.answer(work):
            steps.append(Step("Answer" if question.task != "worksheet" or not steps else "Assumptions", None, answer))
        return cls(question, tuple(steps), detail)

    @property
    def task(self) -> str:
        return self.question.task

    @property
    def answer(self) -> dict[str, Any]:
        """Each part's value in sympy, by its name."""
        return dict(self.question.key)

    def document(self) -> Document:
        problem = statement(self.question)
        blocks = [*problem, *(step.section for step in self.steps)]
        return Document(TITLES[self.task], blocks, Export(self.question, self.detail, problem, self.steps))


def solve(task: str, A: object, *, detail: Detail = "outline", via: Via | None = None, **options: Any) -> Solution:
    """The worked solution of a task. Every equation in it has been checked in exact arithmetic.

    `detail` is "answer", "outline" or "full", which shows every row operation. `via` is the product that an SVD is
    worked from, "AtA" or "AAt"; by default it is the smaller. The other options are the task's and the course's.

    >>> solution = solve("svd", "1 2; 3 6; 5 10")
    >>> solution.answer["singular_values"]
    (5*sqrt(7), 0)
    >>> print(solution.steps[0].render().splitlines()[0])
    1. Form AᵀA
    """
    return Solution.of(pose(task, A, **options), detail, via)


def working_from(question: Question, part: str, kept: Mapping[str, Any] | None = None) -> list[Block]:
    """The working from the first step of `part` on, without figures or the closing check.

    `kept` holds a student's exact matrices that are already known to be right. What follows from them is worked out
    from them: U from their V, V from their U, and the scores from their P.

    >>> from exactpca.render import render
    >>> blocks = working_from(pose("svd", "0 2; 3 0"), "U", {"V": [[-1, 0], [0, 1]]})
    >>> print(*render(Document("", blocks)).splitlines()[-2:], sep="\\n")
        U = [ u₁  u₂ ] = ⎡  0  1 ⎤
                         ⎣ −1  0 ⎦
    """
    part = _FOUND_WITH.get(part, part)
    require_known(part, question.parts, "part")
    own = {
        name: read_terms(matrix).map(close) for name, matrix in (kept or {}).items() if name in ("U", "V", "Vt", "P")
    }
    if "Vt" in own:
        own.setdefault("V", own.pop("Vt").adjoint())
    if question.task == "worksheet":
        part = "P" if part == "V" else part
        own = {"V": own["P"]} | own if "P" in own else own
    own.pop(part, None)
    work = Working(
        question, "full" if question.task == "gaussian" and part in ("eigenvalues", "P") else "outline", kept=own
    )
    _METHODS[question.task].work(work)
    # With neither factor to build on, the second needs the working for the first.
    starts = {part} | ({"U", "V"} if part in ("U", "V") and not own and question.task != "worksheet" else set())
    start = next((place for place, step in enumerate(work.steps) if step.part in starts), 0)
    steps = (step for step in work.steps[start:] if step.part)
    return [
        replace(step, label="", blocks=[b for b in step.blocks if not isinstance(b, Figure)]).section for step in steps
    ]
