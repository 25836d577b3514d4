"""Marks a whole class, and writes the gradebook, the feedback and the summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from exactpca.core.conventions import require_choice
from exactpca.core.errors import ExactPCAError
from exactpca.core.mistakes import Mistake
from exactpca.core.names import SHEET_SUFFIXES
from exactpca.course.assignment import TOTAL, read_assignment
from exactpca.course.collecting import Pile, collect
from exactpca.course.dealing import handed_out
from exactpca.course.feedback import feedback
from exactpca.course.folders import Submission
from exactpca.course.handout import Handout, Paper
from exactpca.course.marking import Concern, Judged, judge_paper, paper_concerns
from exactpca.course.marks import Mark, Marks, Notice, Record, changes, gradebook
from exactpca.course.overrides import Override, read_overrides
from exactpca.course.people import Student, digest, file_stem, folded
from exactpca.course.publishing import REPLACED, SHEETS, SOLUTIONS, document_files
from exactpca.course.spreading import spread
from exactpca.course.stored import free_name, load
from exactpca.course.summary import Grades, PartScore, Tally
from exactpca.render import render
from exactpca.tables import csv_bytes, decode, read_text, require_not_inputs, write_files
from exactpca.tables.text import FilePath

MARKS = "-marks"


class _Job(NamedTuple):
    paper: Paper
    submissions: list[Submission]
    overrides: dict[str, Override]


class _Outcome(NamedTuple):
    record: Record
    notices: list[Notice]
    parts: list[PartScore]
    mistakes: list[tuple[str, Mistake]]


def _final(judged: Mapping[str, Judged], overrides: Mapping[str, Override]) -> dict[str, float | None]:
    points = {name: overrides[name].points if name in overrides else one.points for name, one in judged.items()}
    known = [value for value in points.values() if value is not None]
    total = round(sum(known), 2) if len(known) == len(points) else None
    return points | {TOTAL: overrides[TOTAL].points if TOTAL in overrides else total}


@dataclass(frozen=True)
class _Marker:
    folder: Path
    format: str
    inputs: Sequence[Path]

    def __call__(self, job: _Job) -> _Outcome:
        paper, submissions, overrides = job
        student, typed = paper.student, [item.name for item, posed in paper.questions if posed]
        handed_in = {submission.source: submission.answers(typed) for submission in submissions}
        judged = judge_paper(paper, handed_in)
        points = _final(judged, overrides)
        notices = []
        if TOTAL not in overrides and not judged.keys() <= overrides.keys():
            notices = [Notice(concern, student, "", note) for concern, note in paper_concerns(judged, handed_in)]
            open_ones = {name: one for name, one in judged.items() if name not in overrides and one.note}
            notices += [Notice(one.concern, student, name, one.note) for name, one in open_ones.items() if one.concern]
        try:
            document = feedback(paper, judged, points, overrides)
            files = document_files(document, self.folder, file_stem(student.id), self.format)
        except Exception as error:  # one report that cannot be laid out must not stop the class
            notices.append(Notice(Concern.UNDECIDED, student, "", f"the feedback has marks only: {error!s:.200}"))
            bare = {name: one._replace(report=None) for name, one in judged.items()}
            document = feedback(paper, bare, points, overrides)
            files = document_files(document, self.folder, file_stem(student.id), self.format)
        write_files(files, inputs=self.inputs)
        answers = {name: one.answer for name, one in judged.items()}
        answers[TOTAL] = digest("".join(answers.values())) if any(answers.values()) else ""
        marks = {name: Mark(points[name], answer, name in overrides) for name, answer in answers.items()}
        reports = {name: one.report for name, one in judged.items() if one.report and one.points is not None}
        return _Outcome(
            Record(student, marks),
            notices,
            [
                PartScore(name, *pair)
                for name, r in reports.items()
                for pair in ((p, x.score) for p, x in r.parts.items())
            ],
            [(name, mistake) for name, report in reports.items() for mistake in report.mistakes],
        )


def _placed(
    overrides: Sequence[Override], piles: Sequence[Pile], handout: Handout
) -> tuple[dict[str, dict[str, Override]], list[Notice]]:
    """The overrides by student and question, and a notice for each that no longer fits."""
    most = {item.name: item.points for item in handout.items} | {TOTAL: handout.points}
    students = {folded(pile.seat.student.id): pile.seat.student for pile in piles}
    placed: dict[str, dict[str, Override]] = {}
    notices = []
    for one in overrides:
        student = students.get(folded(one.student))
        if student and one.question in most:
            placed.setdefault(student.id, {})[one.question] = one
            note = "" if 0 <= one.points <= most[one.question] else f"{one.points:g} is set, of {most[one.question]:g}"
        else:
            note = f"it is not applied, since there is no such {'question' if student else 'student'}"
        notices += [Notice(Concern.OVERRIDE, student or Student(one.student), one.question, note)] * bool(note)
    return placed, notices


def grade(
    assignment: FilePath,
    submissions: FilePath | Sequence[FilePath],
    *,
    output: FilePath | None = None,
    format: str = "html",
    processes: int = 1,
) -> Grades:
    """Mark folders of answer files, or forms' exports, against the problems that were handed out.

    `output` is the folder for the gradebook, the summary and the feedback, which is in this `format`.

    >>> folder = getfixture("tmp_path")
    >>> _ = (folder / "quiz.toml").write_text('question = [{ task = "charpoly", matrix = "2 1; 1 2" }]')
    >>> _ = (folder / "form.csv").write_text("name,Q1 charpoly\\nAda,x^2 - 4x + 3\\nBo,x^2 - (4x")
    >>> grade(folder / "quiz.toml", folder / "form.csv").totals
    {'Ada': 10.0, 'Bo': None}
    """
    require_choice("format", format, tuple(SHEET_SUFFIXES))
    plan = read_assignment(assignment)
    sources = [Path(path) for path in ([submissions] if isinstance(submissions, str | PathLike) else submissions)]
    folder = plan.beside(MARKS) if output is None else Path(output)
    for source in sources:
        if source.resolve() in (folder.resolve(), (folder / "feedback").resolve()):
            raise ExactPCAError(f"the marks would be written among the submissions in {source}; choose another folder")
    book, summary, stored = (folder / name for name in ("gradebook.csv", "summary.html", "marks.json"))
    inputs = [*plan.inputs, plan.problems_file, plan.overrides_file, *sources]
    require_not_inputs([book, summary, stored], inputs)
    handout, warnings = handed_out(plan)
    earlier = load(stored, Marks)
    piles, notices, remarks = collect(
        sources, handout, [*inputs, folder, *map(plan.beside, (SHEETS, SOLUTIONS, REPLACED, MARKS))]
    )
    overrides, misfits = _placed(read_overrides(plan), piles, handout)
    jobs = (_Job(handout.paper(seat), found, overrides.get(seat.student.id, {})) for seat, found in piles)
    records, tally = [], Tally()
    for outcome in spread("Marking", _Marker(folder / "feedback", format, inputs), jobs, len(piles), processes):
        records.append(outcome.record)
        notices += outcome.notices
        tally.add(outcome.parts, outcome.mistakes)
    notices = sorted(notices + misfits, key=lambda notice: list(Concern).index(notice.concern))
    if book.exists() and (not earlier or digest(read_text(book)) != earlier.gradebook):
        write_files({(copy := free_name(folder, "gradebook-edited-{}.csv")): book.read_bytes()})
        remarks.append(f"The gradebook was edited, and is kept as {copy.name}. Set marks with exactpca override.")
    changed = list(changes(earlier.records, records)) if earlier else []
    grades = Grades(handout, records, notices, changed, warnings + remarks, tally, folder)
    table = csv_bytes(gradebook(handout, records, notices))
    marks = Marks(gradebook=digest(decode(table)), records=records)
    write_files({book: table, summary: render(grades.summary(), "html"), stored: marks.encoded()}, inputs=inputs)
    return grades
