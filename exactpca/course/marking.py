"""One student's marks. A mark that cannot be trusted is left open, and is never counted as zero."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from exactpca.checking import Report, Verdict
from exactpca.course.answers import Answers, substance
from exactpca.course.assignment import Item
from exactpca.course.handout import Paper, Posed, checker_for
from exactpca.course.people import digest

_NO_HEADING = "there is no heading for it"


class Concern(StrEnum):
    """Why the teacher should look."""

    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"
    DUPLICATE = "duplicate"
    UNKNOWN = "unknown"
    CODE = "code"
    OVERRIDE = "override"
    MISSING = "missing"
    BLANK = "blank"


class Judged(NamedTuple):
    """What the checker makes of one question."""

    points: float | None
    concern: Concern | None = None
    note: str = ""
    """For the teacher. It may name files, so no student sees it."""
    report: Report | None = None
    answer: str = ""
    """A digest, by which a regrade sees that the answer has changed."""


def _checked(item: Item, posed: Posed, text: str) -> Judged:
    answer = digest(substance(text))
    try:
        report = checker_for(item, posed).check(text)
    except Exception as error:  # whatever one answer does to the checker, the rest of the class is marked
        return Judged(None, Concern.UNDECIDED, f"the checker failed ({type(error).__name__})", None, answer)
    points = round(item.points * report.score, 2)
    if report.verdict not in (Verdict.UNREADABLE, Verdict.UNDECIDED):
        return Judged(points, None, "", report, answer)
    cause = str(next(iter(report.problems), "a work limit was reached")).partition("\n")[0]
    return Judged(None, Concern(str(report.verdict)), f"{cause}; the rest earns {points:g}", report, answer)


def _one_of(item: Item, judged: Mapping[str, Judged]) -> Judged:
    """The mark for different answers to one question, which are keyed by their sources in the order of arrival."""
    policy, marks = item.rules.get("duplicates", "review"), [one.points for one in judged.values()]
    if policy == "last":
        return list(judged.values())[-1]
    if policy == "best" and None not in marks:
        return max(judged.values(), key=lambda one: one.points or 0)
    earned = "; ".join(
        f"{source} {f'is {one.concern}' if one.points is None else f'earns {one.points:g}'}"
        for source, one in judged.items()
    )
    # No report is kept, since one of the answers may be another student's.
    answer = digest("".join(sorted(one.answer for one in judged.values())))
    return Judged(None, Concern.DUPLICATE, f"the answers differ: {earned}", None, answer)


def judge_question(item: Item, posed: Posed | None, handed_in: Mapping[str, Answers]) -> Judged:
    if not handed_in:
        return Judged(None)
    if posed is None:
        return Judged(None, Concern.CODE, "code is run only by the Gradescope autograder or by exactpca audit")
    for source, answers in handed_in.items():
        if item.name in answers.faults:
            return Judged(None, Concern.UNREADABLE, f"{source}: {answers.faults[item.name]}")
    texts = {source: answers.texts.get(item.name, "") for source, answers in handed_in.items()}
    latest = {core: source for source, text in texts.items() if (core := substance(text))}
    judged = {source: _checked(item, posed, texts[source]) for source in texts if source in latest.values()}
    if judged:
        return _one_of(item, judged) if len(judged) > 1 else next(iter(judged.values()))
    if any(answers.unread for answers in handed_in.values()):
        return Judged(None, Concern.UNREADABLE)
    is_headed = any(item.name in answers.texts for answers in handed_in.values())
    return Judged(0.0, Concern.BLANK, "nothing is filled in" if is_headed else _NO_HEADING)


def judge_paper(paper: Paper, handed_in: Mapping[str, Answers]) -> dict[str, Judged]:
    judged = {item.name: judge_question(item, posed, handed_in) for item, posed in paper.questions}
    if all(one.concern == Concern.BLANK for one in judged.values()):  # most likely the wrong file
        return dict.fromkeys(judged, Judged(None, Concern.BLANK))
    if any(one.concern == Concern.UNREADABLE for one in judged.values()):  # that may be a mistyped heading
        lost = Judged(None, Concern.UNREADABLE, f"{_NO_HEADING}, and its answer may be in what could not be read")
        return {name: lost if one.note == _NO_HEADING else one for name, one in judged.items()}
    return judged


def paper_concerns(judged: Mapping[str, Judged], handed_in: Mapping[str, Answers]) -> Sequence[tuple[Concern, str]]:
    """What is amiss with the submissions as a whole."""
    if not handed_in:
        return [(Concern.MISSING, "nothing was handed in")]
    found = [(Concern.UNREADABLE, f"{source}: {one.unread}") for source, one in handed_in.items() if one.unread]
    if len(filled := [source for source, one in handed_in.items() if any(map(substance, one.texts.values()))]) > 1:
        found.append((Concern.DUPLICATE, f"more than one submission: {', '.join(filled)}"))
    if all(one == Judged(None, Concern.BLANK) for one in judged.values()):
        found.append((Concern.BLANK, f"nothing is filled in: {', '.join(handed_in)}"))
    return found
