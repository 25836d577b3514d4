"""The function under audit, run in this process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from exactpca.laws.floats import Array
from exactpca.testing.auditing.calling import Outcome, Stopped, Traits, call, prepared
from exactpca.testing.auditing.options import Options

_REPEAT = 0.01
"""The alarm rings again this often, in case the function has a bare `except`."""


class Subject(Protocol):
    traits: Traits

    def __call__(self, A: Array, options: Options) -> Outcome:
        """Raises `Stopped` if the function cannot be called any more."""


def hang(seconds: float) -> Stopped:
    return Stopped(f"hangs: it gave no result within the timeout of {seconds:g} s")


class Local:
    def __init__(self, function: Any, task: str, timeout: float | None) -> None:
        self.function, self.traits = prepared(function, task)
        self.timeout = timeout

    def __call__(self, A: Array, options: Options) -> Outcome:
        with _alarm(self.timeout):
            return call(self.function, A, options)


@contextmanager
def _alarm(seconds: float | None) -> Iterator[None]:
    """Interrupt Python code that runs too long. That needs the main thread of a POSIX system."""
    if not seconds or not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    rang = False

    def ring(number: int, frame: Any) -> None:
        nonlocal rang
        rang = True
        while frame and frame.f_code is not call.__code__:
            frame = frame.f_back
        if frame:  # once the call is over, raising would only break the tidying up below
            raise hang(seconds)

    handler = signal.signal(signal.SIGALRM, ring)
    outer = signal.setitimer(signal.ITIMER_REAL, seconds, _REPEAT)
    try:
        yield
    finally:
        left = signal.setitimer(signal.ITIMER_REAL, 0)[0]
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        if outer[0]:  # a test runner's own time limit goes on from where it would be now
            spent = seconds if rang else seconds - left
            signal.setitimer(signal.ITIMER_REAL, max(outer[0] - spent, _REPEAT), outer[1])
    if rang:
        raise hang(seconds)
