"""`check`, and the `Checker` that does its set-up once for a whole class."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import sympy

from exactpca.algebra.decide import Undecided, work_limit
from exactpca.algebra.polynomials import symbol_names
from exactpca.checking.entries import Entry, Reader, symbols_of
from exactpca.checking.givens import Given, gather
from exactpca.checking.labels import Labels
from exactpca.checking.marking import JUDGING_WORK, mark
from exactpca.checking.points import Point, entry_at, instances
from exactpca.checking.report import PartReport, Readback, Report
from exactpca.checking.rules import RULE_NAMES, Rules, rules_of
from exactpca.checking.sheet import STAND_INS, Result, Sheet, stands_for
from exactpca.checking.shown import shown
from exactpca.checking.verdicts import Note, Verdict, worst
from exactpca.checking.worlds import World
from exactpca.core.names import SVD_TASKS
from exactpca.notation.formula import formula, join
from exactpca.notation.writing import write
from exactpca.render import prose
from exactpca.tasks.question import OPTIONS, Question, pose, require_known

_MOST_JUDGED_DEGREE = 5
"""Past this, an answer that is the key is proved in its field, which is far quicker than judging its entries."""


def _record(question: Question) -> Any:
    """The result that the key is read from. Asking for it refuses a question that has no answer."""
    if question.task == "pca":
        return question.pca
    if question.task == "gaussian":
        return question.gaussian
    if question.task in ("covariance", "correlation", "worksheet"):
        question.conventions.divisor(question.moments.count)
    if question.task in SVD_TASKS:
        return question.svd
    return question.eigen if question.task in ("charpoly", "eig", "eigh") else None


class Checker:
    """
    >>> checker = Checker("eigh", "2 1; 1 2")
    >>> [str(checker.check(f"λ = {values}; P = [1 -1; 1 1]/√2").verdict) for values in ("3, 1", "1, 3")]
    ['correct', 'incorrect']
    """

    def __init__(self, task: str, A: object, **options: Any) -> None:
        options = {name: value for name, value in options.items() if value is not None}
        for name in options:
            require_known(name, (*OPTIONS, *RULE_NAMES), "option")
        self.question = pose(task, A, **{name: value for name, value in options.items() if name in OPTIONS})
        self.rules = rules_of(self.question, {name: value for name, value in options.items() if name in RULE_NAMES})
        self._record = _record(self.question)
        self._labels, self._symbols = Labels(self.question), symbols_of(self.question)

    @property
    def needed(self) -> tuple[str, ...]:
        return self.rules.parts

    @cached_property
    def _worlds(self) -> list[tuple[Point, World]]:
        found = instances(self.question, self._symbols) if self._symbols else [({}, self.question)]
        return [(point, World(question)) for point, question in found]

    def _read(self, answer: object) -> tuple[Reader, dict[str, Given]]:
        reader = Reader(self.question, self.needed, self._labels, self._symbols)
        with work_limit(JUDGING_WORK):
            reader.read(answer)
        return reader, self._gather(reader.entries)

    def _gather(self, entries: list[Entry]) -> dict[str, Given]:
        return gather(entries, self.question.parts, JUDGING_WORK)

    def _missing(self, givens: Mapping[str, Given]) -> tuple[str, ...]:
        return tuple(name for name in self.needed if name not in givens and STAND_INS.get(name) not in givens)

    def read(self, answer: object) -> Readback:
        """What the answer is read as, without judging it."""
        reader, givens = self._read(answer)
        return Readback(self.question, givens, self._missing(givens), tuple(reader.problems))

    def _is_the_key(self, answer: object) -> bool:
        spectrum = getattr(self._record, "spectrum", None)
        if not (
            isinstance(answer, Mapping)
            and spectrum
            and all(isinstance(x, sympy.Basic | tuple) for x in answer.values())
        ):
            return False
        field = spectrum.field
        degree = max(family.extension.degree for family in spectrum.families)
        if degree * field.absolute_degree <= (_MOST_JUDGED_DEGREE if field.is_algebraic else 2):
            return False
        return all(self.question.key.get(name) == value for name, value in answer.items()) and bool(
            self._record.verify()
        )

    def _mark_at(self, point: Point, world: World, entries: list[Entry], rules: Rules) -> dict[str, Result]:
        with work_limit(JUDGING_WORK):
            placed = [entry_at(entry, point) for entry in entries]
        results = mark(Sheet(world, rules, self._gather(placed)))
        if point:
            where = join(
                ", ", [formula("{} = {}", write(self._symbols[name].data), shown(x)) for name, x in point.items()]
            )
            for result in results.values():
                if result.notes and result.verdict is Verdict.INCORRECT:
                    result.notes.insert(0, Note(prose("Try {}.", where)))
        return results

    def _mark(self, entries: list[Entry], givens: dict[str, Given]) -> dict[str, Result]:
        values = (x for entry in entries for link in entry.links for x in link.entries)
        if not self._symbols and not any(map(symbol_names, values)):
            return mark(Sheet(self._worlds[0][1], self.rules, givens))
        if not self._worlds:
            return dict.fromkeys(
                givens, Result(Verdict.UNDECIDED, notes=[Note("No values of the symbols suit the problem.")])
            )
        # An order that depends on the symbols need hold only somewhere. All else must hold everywhere.
        rules = replace(self.rules, ordered=False) if self._symbols else self.rules
        found = []
        for point, world in self._worlds:
            found.append(self._mark_at(point, world, entries, rules))
            if not all(result.verdict.is_accepted for result in found[-1].values()):
                break
        if rules != self.rules and self.question.task in (*SVD_TASKS, "pca"):
            tries = []
            for point, world in reversed(self._worlds):
                tries.append(self._mark_at(point, world, entries, self.rules))
                if all(result.is_right >= found[-1][name].is_right for name, result in tries[-1].items()):
                    break
            else:
                found.append(tries[-1])
        rank = list(Verdict).index
        return {
            name: min((results[name] for results in found), key=lambda x: (rank(x.verdict), not x.follows))
            for name in givens
        }

    def _part_report(self, name: str, result: Result, givens: Mapping[str, Given]) -> PartReport:
        rules, given = self.rules, givens.get(name)
        asked = stands_for(name, self.needed, givens)
        score = {Verdict.CORRECT: 1.0, Verdict.IMPRECISE: rules.imprecise_credit}.get(result.verdict, 0.0)
        score *= rules.follow_through if result.follows else 1
        weight = rules.weights.get(asked, 1.0 if asked in self.needed or score < 1 else 0.0)
        mistakes = tuple(dict.fromkeys(result.mistakes))
        return PartReport(name, result.verdict, score, weight, mistakes, result.follows, tuple(result.notes), given)

    def check(self, answer: object) -> Report:
        reader, givens = self._read(answer)
        if self._is_the_key(answer):
            results = dict.fromkeys(givens, Result(Verdict.CORRECT, is_exact=True))
        else:
            try:
                results = self._mark(reader.entries, givens)
            except Undecided as error:
                results = dict.fromkeys(givens, Result(Verdict.UNDECIDED, notes=[Note(str(error))]))
        results |= dict.fromkeys(self._missing(givens), Result(Verdict.INCOMPLETE))
        parts = {
            name: self._part_report(name, results[name], givens) for name in self.question.parts if name in results
        }
        verdict = worst([*(part.verdict for part in parts.values()), *[Verdict.UNREADABLE] * len(reader.problems)])
        score = sum(part.score * part.weight for part in parts.values()) / sum(part.weight for part in parts.values())
        kept = {name: result.is_exact for name, result in results.items() if result.is_right}
        return Report(self.question, verdict, score, parts, tuple(reader.problems), kept, self.rules.feedback)


def check(task: str, A: object, answer: object, **options: Any) -> Report:
    """Judge an answer: a mapping from part names to text or matrices, or one text of `name = value` entries.

    The options are the question's (`ddof`, `samples`, `standardize`, `form`, `k`, `mean`, `point`, `letters`, …) and
    the marking's: `parts`, `weights`, `ordered`, `exact`, `tolerance`, `follow_through`, `imprecise_credit` and
    `feedback`.

    >>> report = check("covariance", "1 2; 3 6; 5 10", "S = [4 8; 8 16]")
    >>> print(report.verdict, *report.mistakes)
    incorrect wrong-divisor
    """
    return Checker(task, A, **options).check(answer)


def answer_text(question: Question) -> str:
    """The key, as a student might type it."""
    return "".join(
        f"{name} = {value if isinstance(value, str) else write(value).text}\n" for name, value in question.key.items()
    )
