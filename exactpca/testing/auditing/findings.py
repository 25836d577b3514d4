"""Puts a broken law into words, with a test to paste."""

from exactpca.testing.auditing.calling import Traits
from exactpca.testing.auditing.case import EXTREME_SCALE, GRADED, LARGE_MEAN, NEAR_TIES, Case
from exactpca.testing.auditing.diagnosis import UNKNOWN, Diagnosis
from exactpca.testing.auditing.judging import FINITE, UNCHANGED, Breach, Miss
from exactpca.testing.auditing.options import keywords
from exactpca.testing.auditing.report import Finding, Verdict

_USUAL_CAUSE = {
    FINITE: "The usual causes are dividing by a value or length of zero, and the root of a zero that rounds below 0.",
    UNCHANGED: "The usual cause is an operation in place, such as X -= mean. Work on a copy.",
    LARGE_MEAN: "The usual cause is forming XᵀX before subtracting the mean.",
    GRADED: "The usual causes are forming AᵀA, which squares the condition number, and dropping small values.",
    NEAR_TIES: "The usual causes are an iteration that stops early, and taking close values for equal.",
    EXTREME_SCALE: "The usual causes are a fixed tolerance, and squaring entries without scaling them first.",
}
_LINE = 100


def verdict_of(law: str, breach: Breach, case: Case) -> Verdict:
    is_wrong = law == UNCHANGED or (breach.miss == Miss.WRONG and not case.hardship)
    return Verdict.FAIL if is_wrong else Verdict.UNSTABLE


def finding(law: str, breach: Breach, case: Case, traits: Traits, diagnosis: Diagnosis = UNKNOWN) -> Finding:
    verdict = verdict_of(law, breach, case)
    hardship = case.hardship if verdict == Verdict.UNSTABLE else None
    return Finding(
        law=law,
        verdict=verdict,
        example=case.argument(),
        message=breach.message,
        expected=breach.expected,
        got=breach.got,
        ratio=breach.ratio,
        hardship=hardship,
        mistake=diagnosis.mistake,
        advice=diagnosis.advice or _USUAL_CAUSE.get(hardship or law, ""),
        test=_test(law, case, traits),
    )


def _test(law: str, case: Case, traits: Traits) -> str:
    options, A = case.options, case.argument()
    letter, rows = "X" if options.takes_data else "A", repr(A.tolist())
    if len(rows) > _LINE - 20:
        per_line = max(1, _LINE * len(A) // (len(rows) + 10 * len(A)))
        lines = (repr(A[start : start + per_line].tolist())[1:-1] for start in range(0, len(A), per_line))
        rows = "[\n" + "".join(f"        {line},\n" for line in lines) + "    ]"
    array = rows + f', dtype="{A.dtype}"' * (A.dtype != float) + ', order="F"' * A.flags.fnc
    named = traits.source or traits.name.isidentifier()
    arguments = [f'"{options.task}"', traits.name if named else "function", letter, *keywords(options.changes_from())]
    imports = "\n".join(filter(None, ["import numpy as np", "from exactpca.testing import replay", traits.source]))
    return (
        f"{imports}\n\ndef test_{options.task}_{law.replace('-', '_')}():\n"
        f"    {letter} = np.array({array})\n    replay({', '.join(arguments)})\n"
    )
