"""The audit as pytest tests."""

from collections.abc import Callable
from functools import cache
from typing import Any

from exactpca.core.conventions import require_choice
from exactpca.testing.auditing.entry import audit
from exactpca.testing.auditing.judging import ESTIMATOR_LAWS, laws_of
from exactpca.testing.auditing.options import OPTIONS_OF
from exactpca.testing.auditing.report import AuditReport, Verdict


def audit_tests(task: str, function: Any, *, allow_unstable: bool = False, **options: Any) -> Callable[[str], None]:
    """A test for each law of `audit(task, function, **options)`. Assign it to a name that starts with `test_`.

    The audit runs once, when the first of them does. With `allow_unstable`, lost accuracy is an expected failure.

    >>> import numpy as np
    >>> test_svd = audit_tests("svd", np.linalg.svd)
    >>> test_svd("reconstruction")
    """
    import pytest  # only those who call this need it

    require_choice("the task of an audit", task, tuple(OPTIONS_OF))
    # What is named by text is not loaded while tests are collected, and may turn out to be an estimator.
    may_estimate = task == "pca" and (hasattr(function, "fit") or isinstance(function, str))

    @cache
    def report() -> AuditReport:
        return audit(task, function, **options)

    def test(law: str) -> None:
        if law in ESTIMATOR_LAWS and law not in report().laws:
            pytest.skip("this law is for estimators")
        verdict = report().laws[law]
        if verdict is None:
            pytest.fail(f"{law} cannot be measured until the law {report().findings[0].law} holds", pytrace=False)
        for finding in report().findings:
            if finding.law == law:
                if allow_unstable and verdict == Verdict.UNSTABLE:
                    pytest.xfail(finding.message)
                pytest.fail(f"{finding}\n\n{report().convention_hint}".strip(), pytrace=False)

    parametrized: Callable[[str], None] = pytest.mark.parametrize("law", laws_of(task, may_estimate))(test)
    return parametrized
