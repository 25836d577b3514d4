"""What judging a part can come to."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

from exactpca.checking.roundings import Reading
from exactpca.core.mistakes import Mistake
from exactpca.render import Text


class Verdict(StrEnum):
    """From worst to best. An answer has the worst verdict of its parts."""

    UNREADABLE = "unreadable"
    INCORRECT = "incorrect"
    UNDECIDED = "undecided"
    INCOMPLETE = "incomplete"
    IMPRECISE = "imprecise"
    CORRECT = "correct"

    @property
    def is_accepted(self) -> bool:
        return self in (Verdict.CORRECT, Verdict.IMPRECISE)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index, default=Verdict.CORRECT)


class Note(NamedTuple):
    hint: Text
    """What is wrong, in the student's own numbers."""
    answer: Text = ""
    """What gives the answer away, and so is shown only in full feedback."""


class Match(NamedTuple):
    """A right answer lies within the student's."""

    slots: list[set[int]] | None = None
    """For each value or column, the eigenspaces that it may belong to."""
    is_whole: bool = True


@dataclass
class Fault:
    mistakes: list[Mistake]
    notes: list[Note]
    slots: list[set[int]] | None = None
    """Where the values are right but out of order, the order that they are in."""


class Target(Protocol):
    """The set of right answers to one part."""

    def match(self, reading: Reading) -> Match | None: ...

    def explain(self, reading: Reading) -> Fault: ...
