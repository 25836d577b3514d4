"""Side-by-side timing, shared by the benchmarks."""

import time
from collections.abc import Callable, Iterable, Sequence


def seconds(work: Callable[[], object], before: Callable[[], object] | None = None) -> float:
    """One run. `before`, which may clear caches, is not timed."""
    if before:
        before()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(runs: int, *works: Callable[[], object], before: Callable[[], object] | None = None) -> list[float]:
    """The least time of each piece of work. They take turns, so that a busy spell slows all of them alike."""
    rounds = [[seconds(work, before) for work in works] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def duration(time_taken: float) -> str:
    return f"{time_taken:.3g} s" if time_taken >= 0.9995 else f"{time_taken * 1000:.3g} ms"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is known."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
