"""Input past a limit is refused within a cap on memory and processor time."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits")

PROGRAM = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
import numpy as np
import exactpca as ep
"""
TEXTS = [
    "'9^9^9^9'",
    "'1e999999999'",
    "'(' * 20_000",
    "'√' * 20_000 + '2'",
    "'9' * 90_000",
    "'9*' * 40_000 + '9'",
    "'x^(10^9)'",
    "'2^(1/10^9)'",
    "'eye(10^9)'",
    "'Root(x^150 - x - 1, 0)'",
    "'1 ' * 600_000",
]
MATRICES = [
    "np.ones((2700, 2700), dtype=np.int8)",
    "[[1] * 2700] * 2700",
    "'√2 √3 √5; √7 √11 √13; √17 √19 √23'",
    "[[f'a{i}{j}' for j in range(6)] for i in range(6)]",
    "[[10**3000 + i * j for j in range(20)] for i in range(20)]",
]


def passes(statements):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    result = subprocess.run(
        [sys.executable, "-c", PROGRAM + statements], capture_output=True, text=True, env=environment
    )
    return result.returncode, result.stderr


def test_a_problem_past_a_limit_is_refused_by_name():
    statements = f"""
for A in ({", ".join(TEXTS + MATRICES)}):
    for routine in (ep.svd, ep.eig):
        try:
            routine(A).verify()
        except ep.ExactPCAError as error:
            assert "the limit on" in str(error), error
        else:
            raise AssertionError(str(A)[:40])
"""
    assert passes(statements) == (0, "")


def test_an_answer_past_a_limit_is_unreadable():
    statements = f"""
for text in ({", ".join(TEXTS)}):
    report = ep.check("covariance", "1; 2", text)
    assert report.verdict == "unreadable" and "the limit on" in report.render(), text[:40]
"""
    assert passes(statements) == (0, "")


def test_an_answer_that_is_costly_within_the_limits_ends_and_does_not_pass():
    statements = """
for text in (
    " " * 90_000 + "7",
    "1 (multiplicity 999)," * 4000,
    "+".join(f"CRootOf(x^7 - {k}x - 1, 5)" for k in range(1, 300)),
    "log(" * 45 + "5" + ")" * 45,
    "[1.1 2.2; 3.3 4.4]^200",
    "[1.5^9000, 0.8; 1, 0.6]",
):
    for part in ("charpoly", "eigenvalues", "P"):
        report = ep.check("eigh", "2 1; 1 2", {part: text}, parts=[part])
        assert report.score == 0 and report.render()
"""
    assert passes(statements) == (0, "")
