"""A whole 3×2 SVD answer in LaTeX, parsed and judged, against Math-Verify comparing the same matrices with a key.

python benchmarks/checking.py [MATH_VERIFY_PYTHON]

MATH_VERIFY_PYTHON is an interpreter that has math-verify. Each problem is timed once, so no cache helps either side.
"""

import json
import subprocess
import sys
from statistics import median

from timing import duration, print_table, seconds


def math_verify_worker():
    from math_verify import parse, verify

    for line in sys.stdin:
        keys, answers = json.loads(line)
        keys, verdicts = [parse(f"${key}$") for key in keys], []

        def compare(keys=keys, answers=answers, verdicts=verdicts):
            verdicts.extend(verify(key, parse(f"${answer}$")) for key, answer in zip(keys, answers, strict=True))

        print(seconds(compare), int(all(verdicts)), flush=True)


def problems(count):
    """Each with its key as sympy writes it, and the same answer with its roots below the line, as a student's are."""
    import sympy

    import exactpca as ep
    from exactpca.notation.writing import write_matrix

    def typed(matrix):
        return write_matrix(matrix.row_join(sympy.ones(matrix.rows, 1) / 2)).pieces[-1].rows

    for seed in range(count):
        A = ep.generate("svd", shape=(3, 2), seed=seed).matrix
        result = ep.svd(A)
        factors = result.U, result.Sigma, result.V
        rows = (r" \\ ".join(" & ".join(cell.latex for cell in row[:-1]) for row in typed(M)) for M in factors)
        answers = [rf"\begin{{bmatrix}} {body} \end{{bmatrix}}" for body in rows]
        yield A.tolist(), [sympy.latex(M, mat_str="bmatrix", mat_delim="") for M in factors], answers


def main(python=None):
    import exactpca as ep

    def check(A, answers):
        assert ep.check("svd", A, dict(zip(("U", "Sigma", "V"), answers, strict=True))).verdict == "correct"

    cases = list(problems(41))
    ours = median([seconds(lambda case=case: check(case[0], case[2])) for case in cases][1:])
    row = [duration(ours)]
    if python:
        lines = "\n".join(json.dumps(case[1:]) for case in cases)
        output = subprocess.run([python, __file__, "--peer"], input=lines, capture_output=True, text=True, check=True)
        times, passes = zip(*(map(float, line.split()) for line in output.stdout.splitlines()[1:]), strict=True)
        row += [duration(median(times)), f"{median(times) / ours:.1f}×", f"{sum(passes):.0f} of {len(passes)}"]
    print_table(["exactpca", "Math-Verify", "Ratio", "Math-Verify passed"][: len(row)], [row])


if __name__ == "__main__":
    math_verify_worker() if sys.argv[1:] == ["--peer"] else main(*sys.argv[1:])
