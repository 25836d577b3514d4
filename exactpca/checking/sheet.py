"""One answer while it is being marked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from exactpca.algebra.arrays import Array
from exactpca.checking.columns import Companion
from exactpca.checking.givens import Given
from exactpca.checking.rules import Rules
from exactpca.checking.verdicts import Note, Verdict
from exactpca.checking.worlds import World
from exactpca.core.mistakes import Mistake
from exactpca.tasks.question import Question
from exactpca.tasks.slips import Recipe

STAND_INS = {"Sigma": "singular_values", "singular_values": "Sigma"}


def stands_for(part: str, needed: Collection[str], given: Collection[str]) -> str:
    """The part itself, or the needed one that it is given in place of."""
    other = STAND_INS.get(part, part)
    return other if part not in needed and other in needed and other not in given else part


@dataclass
class Result:
    verdict: Verdict
    mistakes: list[Mistake] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    follows: tuple[str, ...] = ()
    """The wrong parts from which it rightly follows."""
    is_exact: bool = False
    """Whether it is right with every entry taken as exact."""
    recipe: Recipe | None = None

    @property
    def is_right(self) -> bool:
        return self.verdict.is_accepted and not self.follows


class Order(NamedTuple):
    """For each value or column, the positions in decreasing order that it may stand for."""

    positions: list[set[int]]
    culprit: str | None = None
    """The part that set it, if that part is wrong."""

    @classmethod
    def of(cls, slots: list[set[int]], order: Sequence[int]) -> "Order":
        return cls([{position for position, index in enumerate(order) if index in slot} for slot in slots])

    def slots(self, order: Sequence[int]) -> list[set[int]]:
        return [{order[position] for position in slot if position < len(order)} for slot in self.positions]


@dataclass
class Sheet:
    world: World
    rules: Rules
    givens: dict[str, Given]
    results: dict[str, Result] = field(default_factory=dict)
    orders: dict[str, Order] = field(default_factory=dict)
    """By the matrix of vectors, P or V, whose columns they concern."""
    companions: dict[str, Companion] = field(default_factory=dict)
    own: dict[str, Array] = field(default_factory=dict)
    """The student's values so far, right or wrong, with decimals taken as exact."""

    rounded: dict[str, Array] = field(default_factory=dict)
    """The same, from the ends of chains such as √175 ≈ 13.2."""

    @property
    def question(self) -> Question:
        return self.world.question

    def needs(self, part: str) -> bool:
        return stands_for(part, self.rules.parts, self.givens) in self.rules.parts

    def with_rounded_values(self) -> "Sheet":
        inexact = {name: replace(self.results[name], is_exact=False) for name in self.rounded}
        return replace(self, own=self.own | self.rounded, results=self.results | inexact)

    def _fit(self, part: str, height: int, count: int) -> float:
        given = self.givens.get(part)
        if given is None or given.terms is None:
            return 0
        found = given.terms.shape[given.terms.shape[0] == height and not given.terms.is_list]
        return 1 if found == count else 0.5 if given.is_itemised and found < count else 0

    @cached_property
    def form(self) -> tuple[int, int]:
        """The shape of Σ that is asked for, or else the one that most of the student's matrices fit."""
        question = self.question
        (m, n), rank = question.source.shape, question.svd.rank
        if question.names_form or question.task == "worksheet":
            return question.svd.shape
        sigma = self.givens["Sigma"].terms if "Sigma" in self.givens else None
        sizes = (min(m, n), rank, *([question.k] if question.k else []))
        return max(
            [(m, n), *((size, size) for size in sizes)],
            key=lambda shape: (
                self._fit("U", m, shape[0])
                + self._fit("V", n, shape[1])
                + 0.9 * (sigma is not None and sigma.shape == shape)
            ),
        )
