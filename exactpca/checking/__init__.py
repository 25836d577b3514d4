"""Judges answers by their definitions.

`entries` and `givens` read an answer. `targets` says what is right for each part, `roundings` what a decimal may
stand for, and `marking` walks the parts in order, following the student's own values where the right ones fail.
"""

from exactpca.checking.checker import Checker, answer_text, check
from exactpca.checking.report import PartReport, Readback, Report
from exactpca.checking.verdicts import Verdict

__all__ = ["Checker", "PartReport", "Readback", "Report", "Verdict", "answer_text", "check"]
