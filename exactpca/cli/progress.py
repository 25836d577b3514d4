"""A progress bar on a terminal, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from exactpca.core.progress import listening

_PATIENCE, _REFRESH = 0.5, 0.1
"""In seconds. Quicker work shows no bar, and never loads rich."""


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show on standard error what `exactpca.core.progress` reports, and wipe it at the end."""
    if not sys.stderr.isatty():
        yield
        return
    latest: list[tuple[str, int, int | None]] = [("Working", 0, None)]
    finished = threading.Event()

    def draw() -> None:
        if finished.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
            task, shown = bar.add_task(""), None
            while not finished.wait(_REFRESH):
                activity, done, total = latest[0]
                if activity != shown:
                    bar.remove_task(task)
                    task, shown = bar.add_task(activity, total=total), activity
                bar.update(task, completed=done, refresh=True)

    (thread := threading.Thread(target=draw, daemon=True)).start()
    try:
        with listening(lambda *state: latest.__setitem__(0, state)):
            yield
    finally:
        finished.set()
        thread.join()
