"""A large run of random answers through the checker. Usage: python -m benchmarks.verdicts [COUNT] [FIRST_SEED]"""

import sys
import time
from collections import Counter
from random import Random

import exactpca as ep
from benchmarks.timing import duration, print_table
from exactpca.core.mistakes import Mistake
from tests.checking import answers


def main(count: int = 12_000, first: int = 0) -> None:
    tally, slowest = Counter(), 0.0
    for seed in range(first, first + count):
        random = Random(seed)
        kind = ("right", "right", "right", "corrupted", "corrupted", "mistaken")[seed % 6]
        code = None
        if kind == "mistaken":
            case = answers.mistaken(random, code := random.choice(list(Mistake)).value)
            answer = answers.written(random, case)
        else:
            case, answer = getattr(answers, kind)(random)
        start = time.process_time()
        report = ep.check(case.task, case.matrix, answer, **case.options)
        slowest = max(slowest, time.process_time() - start)
        outcome = report.verdict.value if not code or code in report.mistakes else "no code"
        tally[kind, outcome] += 1
        if outcome != ("correct" if kind == "right" else "incorrect"):
            print(f"seed {seed}: {kind} {code or ''} {case.task} answer was {outcome}", file=sys.stderr)
    print_table(["Answer", "Verdict", "Count"], [(*key, number) for key, number in sorted(tally.items())])
    print(f"\nThe slowest check took {duration(slowest)}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
