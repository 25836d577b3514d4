"""The audit's public functions."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from exactpca.core.conventions import require_count
from exactpca.core.errors import ExactPCAError
from exactpca.inputs.floats import read_floats
from exactpca.testing.auditing.calling import Stopped, keeping_random_state
from exactpca.testing.auditing.case import Case
from exactpca.testing.auditing.findings import finding
from exactpca.testing.auditing.isolation import Isolated
from exactpca.testing.auditing.judging import judge
from exactpca.testing.auditing.options import MOST_COMPONENTS, Options, read_options
from exactpca.testing.auditing.report import AuditReport
from exactpca.testing.auditing.subject import Local, Subject
from exactpca.testing.auditing.survey import Survey, precision_of
from exactpca.testing.errors import LawError

TIMEOUT = 10.0
TIME_LIMIT = 300.0
_MOST_SECONDS = 10**6


def audit(
    task: str,
    function: Any,
    *,
    seed: int = 0,
    timeout: float | None = TIMEOUT,
    time_limit: float | None = TIME_LIMIT,
    **options: Any,
) -> AuditReport:
    """Test an implementation of "svd", "eigh", "covariance", "correlation" or "pca" against the exact answers.

    `function` is a function, a scikit-learn style estimator, or text such as "homework.py:my_svd" or
    "numpy.linalg:svd". Named by text, it runs in a process of its own, so that even a crash is only a finding.
    `timeout` is the seconds allowed for one call, and `time_limit` for all of them. The other options state the
    function's conventions: `v`, `vectors`, `values`, `form`, `ddof`, `samples`, `standardize`, `center`, `k`, `dtype`.

    >>> report = audit("covariance", lambda X: np.cov(X, rowvar=False))
    >>> report.verdict, report.findings[0].mistake.value, report.suggestion
    ('fail', 'wrong-divisor', {'ddof': 1})
    """
    seed = require_count("seed", seed, 0, 2**64 - 1)
    _require_seconds("time_limit", time_limit)
    with _running(task, function, timeout, options) as (subject, chosen):
        return Survey(subject, chosen, seed, time_limit).report()


def replay(task: str, function: Any, example: Any, *, timeout: float | None = TIMEOUT, **options: Any) -> None:
    """Hold a function to every law of the audit on one input. Raises `LawError`, an AssertionError, if one fails.

    >>> replay("svd", np.linalg.svd, [[1, 2], [3, 6], [5, 10]])
    """
    __tracebackhide__ = True
    with _running(task, function, timeout, options) as (subject, chosen):
        A = read_floats(example)
        if np.iscomplexobj(A) and not chosen.dtype.startswith("complex"):
            raise ExactPCAError('the example is complex; for svd and eigh, pass dtype="complex128"')
        by_columns = isinstance(example, np.ndarray) and example.flags.fnc
        A = A.astype(chosen.dtype).astype(np.result_type(chosen.dtype, float))
        case = Case(A.T if chosen.samples == "columns" else A, chosen, precision_of(chosen), by_columns)
        if not case.is_admissible:
            needs = "two samples or more, more than k each way, and no constant feature if it correlates"
            raise ExactPCAError(f"an example for {task} needs {needs if chosen.takes_data else 'to be symmetric'}")
        try:
            outcome = subject(case.argument(), chosen)
        except Stopped as stop:
            raise LawError(f"The function {stop}.") from None
    case = replace(case, precision=precision_of(chosen, outcome))
    breaches = judge(case, outcome, subject.traits)
    found = [replace(finding(law, breach, case, subject.traits), test="") for law, breach in breaches.items()]
    if found:
        raise LawError("\n\n".join(["", *map(repr, found)]))


def _require_seconds(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, Real) and 0 < float(value) <= _MOST_SECONDS):
        raise ExactPCAError(f"{name} must be above 0 and at most {_MOST_SECONDS:,} seconds, or None, not {value!r}")


@contextmanager
def _running(
    task: str, function: Any, timeout: float | None, given: dict[str, Any]
) -> Iterator[tuple[Subject, Options]]:
    options = read_options(task, given)
    _require_seconds("timeout", timeout)
    seconds = timeout and float(timeout)
    subject: Subject
    with ExitStack() as stack:
        if isinstance(function, str):
            subject = stack.enter_context(closing(Isolated(function, task, seconds)))
        else:
            stack.enter_context(keeping_random_state())
            subject = Local(function, task, seconds)
        if subject.traits.k is not None and options.k is None:
            options = replace(options, k=require_count("n_components", subject.traits.k, 1, MOST_COMPONENTS))
        yield subject, options
