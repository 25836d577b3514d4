"""Lets long work report how far it is, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int | None], None]
"""Called with what is being done, the amount done, and the total if that is known."""

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


def report(activity: str, done: int = 0, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(activity, done, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
