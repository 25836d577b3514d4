"""Runs a function on every input, and follows up each law that it breaks."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from exactpca.core import progress
from exactpca.testing.auditing.calling import Outcome, Stopped
from exactpca.testing.auditing.case import Case
from exactpca.testing.auditing.diagnosis import UNKNOWN, diagnose
from exactpca.testing.auditing.findings import finding, verdict_of
from exactpca.testing.auditing.inputs import cases
from exactpca.testing.auditing.judging import PRECONDITIONS, RETURNS, UNCHANGED, Breach, Miss, judge, laws_of
from exactpca.testing.auditing.options import Options
from exactpca.testing.auditing.report import AuditReport, Finding, Verdict
from exactpca.testing.auditing.shrinking import shrink
from exactpca.testing.auditing.subject import Subject

SINGLE, DOUBLE = np.finfo(np.float32), np.finfo(np.float64)

_PROBES = 20
_PLAIN_RATIO = 1e6
"""An example is not shrunk below this error. At the very threshold it would convince nobody, and pass elsewhere."""
_HUGE = float(np.sqrt(SINGLE.max))
"""Past this, code that squares its input or drops to single precision can overflow, and compiled code may never return
from an infinite entry. Such code shows its fault earlier, and is then spared these inputs."""
_ONE_FEATURE = "The function raises an exception on data with a single feature, which is not held against it."


class Witness(NamedTuple):
    case: Case
    outcome: Outcome
    breach: Breach

    def gravity(self, law: str) -> tuple[bool, bool]:
        is_plain = self.breach.miss == Miss.WRONG or (self.breach.ratio or 0) > _PLAIN_RATIO
        return verdict_of(law, self.breach, self.case) == Verdict.FAIL, is_plain


def precision_of(options: Options, *outcomes: Outcome) -> "np.finfo[Any]":
    """Single if the argument or a result is. Half precision is too coarse for any test, and is held to single."""
    dtypes = [np.dtype(options.dtype), *(part.dtype for outcome in outcomes for part in outcome.parts.values())]
    return SINGLE if any(dtype.kind in "fc" and np.finfo(dtype).eps > DOUBLE.eps for dtype in dtypes) else DOUBLE


class Survey:
    def __init__(self, subject: Subject, options: Options, seed: int, time_limit: float | None) -> None:
        self.subject, self.traits, self.options, self.seed = subject, subject.traits, options, seed
        self.time_limit, self.spent = time_limit, 0.0
        self.precision = precision_of(options)
        self.witnesses: dict[str, list[Witness]] = defaultdict(list)
        self.notes: dict[str, None] = {}
        self.tried: list[Case] = []
        self.examples: list[Case] = []
        self.stop: Stopped | None = None

    def report(self) -> AuditReport:
        try:
            self._gather()
        except Stopped as stop:
            breach = Breach(Miss.WRONG, f"The function {stop}.")
            self.witnesses[RETURNS].append(Witness(self.current, Outcome({}), breach))
            self.notes["The audit stopped there, and did not try the remaining inputs."] = None
        is_complete = not self.stop or bool(self.current.hardship)  # every benign input has been tried
        laws = laws_of(self.options.task, self.traits.is_estimator)
        findings = [self._follow_up(law) for law in laws if law in self.witnesses]
        verdicts = {found.law: found.verdict for found in findings}
        blocked = [law for law in PRECONDITIONS if verdicts.get(law) == Verdict.FAIL]
        measured = (*laws[: laws.index(blocked[0]) + 1], UNCHANGED) if blocked else laws
        return AuditReport(
            task=self.options.task,
            function=self.traits.name,
            seed=self.seed,
            options=self.options.changes_from(),
            findings=tuple(sorted(findings, key=_telling_first)),
            laws={law: verdicts.get(law, Verdict.PASS if is_complete and law in measured else None) for law in laws},
            inputs=max(len(self.tried), 1),
            precision=self.precision.dtype.name,
            suggestion=self._suggestion() if Verdict.FAIL in verdicts.values() else {},
            notes=tuple(self.notes),
        )

    def _call(self, case: Case) -> Outcome:
        if self.stop:
            raise self.stop
        self.current, start = case, time.perf_counter()
        try:
            if self.time_limit and self.spent > self.time_limit:
                raise Stopped(f"is too slow: its calls passed the time limit of {self.time_limit:g} s for the audit")
            return self.subject(case.argument(), case.options)
        except Stopped as stop:
            self.stop = stop
            raise
        finally:
            self.spent += time.perf_counter() - start

    def _judge(self, case: Case, outcome: Outcome) -> dict[str, Breach]:
        breaches = judge(case, outcome, self.traits)
        # `np.cov` gives a bare number for one feature, and most right code that builds on it then raises.
        if case.options.task in ("correlation", "pca") and case.shape[1] == 1 and outcome.raised.startswith("raised"):
            del breaches[RETURNS]
        return breaches

    def _gather(self) -> None:
        inputs = cases(self.options, self.precision, self.seed)
        benign = [case for case in inputs if not case.hardship]
        probes = [self._call(case) for case in [case for case in benign if min(case.shape) > 1][:_PROBES]]
        if (precision := precision_of(self.options, *probes)) is not self.precision:
            self.precision, inputs = precision, cases(self.options, precision, self.seed)
            self.notes["The function returns single precision, and is judged at that precision."] = None
        elif self.precision is DOUBLE and _fit_single_precision(probes):
            self.notes['The results have only single precision. If that is meant, pass dtype="float32".'] = None
        # Benign inputs go first, so that a hang on a hard one cannot hide a failure.
        for case in sorted(inputs, key=lambda case: (bool(case.hardship), max(np.abs(case.A).max(), _HUGE))):
            if self.witnesses and np.abs(case.A).max() > _HUGE:
                break
            progress.report("Auditing", len(self.tried), len(inputs))
            self.tried.append(case)
            outcome = self._call(case)
            breaches = self._judge(case, outcome)
            if outcome.raised and RETURNS not in breaches and RETURNS not in self.witnesses:
                self.notes[_ONE_FEATURE] = None
            for law, breach in breaches.items():
                self.witnesses[law].append(Witness(case, outcome, breach))
        if RETURNS in self.witnesses:
            self.notes.pop(_ONE_FEATURE, None)

    def _follow_up(self, law: str) -> Finding:
        """Diagnose the gravest breaches of a law, and shrink the first that fits the diagnosis."""
        gravest = max(witness.gravity(law) for witness in self.witnesses[law])
        witnesses = [witness for witness in self.witnesses[law] if witness.gravity(law) == gravest]
        if law == RETURNS and self.stop and witnesses[-1].case is self.current:
            witnesses = witnesses[-1:]  # a hang or a crash matters more than an exception
        diagnosis = diagnose(law, [witness[:2] for witness in witnesses], self.traits) if gravest[0] else UNKNOWN
        best = next(witness for witness in witnesses if diagnosis.fits(witness.case, witness.outcome))

        def still_fails(case: Case) -> bool:
            nonlocal best
            outcome = self._call(case)
            breach = self._judge(case, outcome).get(law)
            if not breach or Witness(case, outcome, breach).gravity(law) < gravest or not diagnosis.fits(case, outcome):
                return False
            best = Witness(case, outcome, breach)
            return True

        with suppress(Stopped):
            # One fault breaks several laws, so an example that is shrunk already often serves again.
            if not any(case.A.size <= best.case.A.size and still_fails(case) for case in self.examples):
                shrink(best.case, still_fails)
                self.examples.append(best.case)
        return finding(law, best.breach, best.case, self.traits, diagnosis)

    def _suggestion(self) -> dict[str, Any]:
        """The nearest other convention under which nothing fails on the benign inputs."""

        def fails(case: Case) -> bool:
            breaches = self._judge(case, self._call(case)) if case.is_admissible else {}
            return any(verdict_of(law, breach, case) == Verdict.FAIL for law, breach in breaches.items())

        benign = [case for case in self.tried if not case.hardship]
        with suppress(Stopped):
            for options in self.options.alternatives() if not self.stop else ():
                for place, case in enumerate(benign):
                    if fails(replace(case, options=options)):
                        benign.insert(0, benign.pop(place))  # what rules out one convention tends to rule out the next
                        break
                else:
                    return options.changes_from(self.options)
        return {}


def _telling_first(found: Finding) -> tuple[bool, ...]:
    is_unstable = found.verdict == Verdict.UNSTABLE
    return is_unstable, not found.mistake, is_unstable and not (found.hardship and found.ratio)


def _fit_single_precision(outcomes: list[Outcome]) -> bool:
    """Whether the results, though they are doubles, use the digits of single precision and no more."""
    numbers = np.concatenate([[], *(part.real.ravel() for outcome in outcomes for part in outcome.parts.values())])
    numbers = numbers[np.abs(numbers) < np.finfo(np.float16).max]
    return bool(np.all(numbers.astype(np.float32) == numbers) and np.any(numbers.astype(np.float16) != numbers))
