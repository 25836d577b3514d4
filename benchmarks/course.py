"""How fast problems are generated, and a class is handed out and marked: python benchmarks/course.py [STUDENTS]"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from timing import duration, print_table

ASSIGNMENT = """\
title = "Benchmark"
roster = "roster.csv"
question = [
    { task = "svd", shape = "3x2" },
    { task = "svd", shape = "3x3" },
    { task = "eigh", shape = "3x3" },
    { task = "pca", shape = "5x2" },
    { task = "correlation", shape = "5x2" },
]
"""
SHAPES = [("svd", "3x2"), ("svd", "2x3"), ("svd", "3x3"), ("eigh", "3x3"), ("pca", "5x2"), ("pca", "6x3")]


def generation() -> Iterator[tuple[object, ...]]:
    import exactpca as ep

    for task, shape in SHAPES:
        ep.generate(task, shape, -1)
        start = time.process_time()
        matrices = {ep.generate(task, shape, seed).matrix for seed in range(100)}
        yield task, shape, len(matrices), duration((time.process_time() - start) / 100)


def store_problems(folder: Path) -> None:
    """What marking needs of `handout`. The sheets and solutions of a large class would double the run."""
    from exactpca.course.assignment import read_assignment
    from exactpca.course.dealing import deal
    from exactpca.course.roster import read_roster

    plan = read_assignment(folder / "hw.toml")
    if not plan.problems_file.exists():
        handout = deal(plan, read_roster(folder / "roster.csv"), processes=os.cpu_count() or 1)
        plan.problems_file.write_bytes(handout.encoded())


def write_answers(folder: Path) -> None:
    """Half of the answers are exact, a quarter are rounded, and a quarter have a wrong entry."""
    from exactpca.checking import Checker
    from exactpca.notation.writing import write, write_decimal

    stored, chance = json.loads((folder / "hw.problems.json").read_text(encoding="utf-8")), random.Random(0)
    (folder / "answers").mkdir()
    for seat in stored["seats"]:
        lines = []
        for item in stored["items"]:
            checker = Checker(item["task"], seat["problems"][item["name"]]["matrix"])
            key, kind = {part: checker.question.key[part] for part in checker.needed}, chance.randrange(4)
            if kind == 0:
                key[last] = key[last := list(key)[-1]].as_mutable()
                key[last][0, 1] += 1
            lines.append(f"[Question {item['name']}]")
            for part, value in key.items():
                rounds = kind == 1 and not isinstance(value, tuple)
                lines.append(f"{part} = {(write_decimal if rounds else write)(value).text}")
        (folder / "answers" / f"{seat['student']['id']}.txt").write_text("\n".join(lines), encoding="utf-8")


def measured(folder: Path, *arguments: str) -> tuple[str, str, str]:
    """The wall time, the CPU time of all its processes, and the peak memory of the largest."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "exactpca", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return duration(time.perf_counter() - start), duration(usage.ru_utime + usage.ru_stime), f"{megabytes:.0f} MB"


def classes(largest: int) -> Iterator[tuple[object, ...]]:
    for students in (largest // 10, largest):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "hw.toml").write_text(ASSIGNMENT)
            (folder / "roster.csv").write_text("id\n" + "".join(f"s{number:05}\n" for number in range(students)))
            if students < largest:
                yield "handout", students, *measured(folder, "handout", "hw.toml")
            # In a process of its own, since a child's peak memory starts from its parent's.
            subprocess.run([sys.executable, __file__, "--answers", folder], check=True)
            yield "grade", students, *measured(folder, "grade", "hw.toml", "answers")
            assert (folder / "hw-marks/gradebook.csv").read_text(encoding="utf-8").count(",marked,") == students


if __name__ == "__main__":
    if sys.argv[1:2] == ["--answers"]:
        store_problems(Path(sys.argv[2]))
        write_answers(Path(sys.argv[2]))
    else:
        header = ("Command", "Students, 5 questions each", "Time", "CPU time", "Peak memory")
        print_table(header, classes(int(sys.argv[1]) if sys.argv[1:] else 1000))
        print_table(("Task", "Shape", "Different in 100 seeds", "CPU time each"), generation())
