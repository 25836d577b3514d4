"""Marks that the teacher sets. They are kept beside the assignment, so every regrade finds them."""

from math import isfinite

import msgspec

from exactpca.core.errors import ExactPCAError
from exactpca.course.assignment import TOTAL, Assignment, read_assignment
from exactpca.course.dealing import handed_out
from exactpca.course.people import Directory, folded
from exactpca.course.stored import Stored, load
from exactpca.tables import write_atomically
from exactpca.tables.text import FilePath


class Override(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    student: str
    question: str
    """Or "total"."""
    points: float
    comment: str = ""


class Overrides(Stored, kw_only=True):
    overrides: list[Override]


def read_overrides(assignment: Assignment) -> list[Override]:
    stored = load(assignment.overrides_file, Overrides)
    return stored.overrides if stored else []


def override(assignment: FilePath, student: str, question: str | int, points: float | None, comment: str = "") -> str:
    """Set a student's mark for a question or for "total", and give their id. `points=None` takes it back.

    The next `grade` applies it, and shows the comment in the student's feedback.

    >>> quiz = getfixture("tmp_path") / "quiz.toml"
    >>> _ = quiz.write_text('question = [{ task = "charpoly", matrix = "2 1; 1 2" }]')
    >>> override(quiz, "Bo", 1, 7.5, "One sign is wrong.")
    'Bo'
    """
    plan = read_assignment(assignment)
    handout, _ = handed_out(plan)
    if directory := Directory(seat.student for seat in handout.seats):
        if len(found := sorted(directory.find(student))) != 1:
            raise ExactPCAError(
                f"{student!r} may be {' or '.join(found)}; use the id" if found else f"{student!r} is not on the roster"
            )
        student = found[0]
    most = {item.name: item.points for item in handout.items} | {TOTAL: handout.points}
    typed = str(question).lower()
    name = next((name for name in most if typed in (name.lower(), f"q{name.lower()}")), None)
    if name is None:
        raise ExactPCAError(f"there is no question {question!r}; use one of {', '.join(most)}")
    if points is not None and not (isfinite(points) and 0 <= points <= most[name]):
        raise ExactPCAError(f"the mark must be from 0 to {most[name]:g}, not {points:g}")
    earlier = read_overrides(plan)
    others = [other for other in earlier if (folded(other.student), other.question) != (folded(student), name)]
    if points is None and len(others) == len(earlier):
        raise ExactPCAError(f"{student} has no override for {name}")
    added = [] if points is None else [Override(student, name, float(points), comment)]
    write_atomically(plan.overrides_file, Overrides(overrides=others + added).encoded(), inputs=plan.inputs)
    return student
