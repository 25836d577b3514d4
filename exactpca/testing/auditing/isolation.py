"""The function under audit, run in a process of its own, where a hang, an exit or a crash does no harm."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from exactpca.core.errors import ExactPCAError
from exactpca.laws.floats import Array
from exactpca.testing.auditing.calling import Outcome, Stopped, Traits
from exactpca.testing.auditing.messages import receive, send
from exactpca.testing.auditing.options import Options
from exactpca.testing.auditing.subject import hang

_START = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {__package__}.worker import main; main()"
_IMPORT_SECONDS = 20
"""Allowed for imports beyond the timeout of a call: large libraries take several seconds from a cold disk."""
_EXIT_SECONDS = 2


class Isolated:
    """Use `close` to end the process, and any that it started."""

    def __init__(self, target: str, task: str, timeout: float | None) -> None:
        place, _, name = target.rpartition(":")
        if not place or not all(part.isidentifier() for part in name.split(".")):
            raise ExactPCAError(f"name the function as MODULE:FUNCTION or FILE.py:FUNCTION, not {target!r}")
        if place.endswith(".py") and not Path(place).is_file():
            raise ExactPCAError(f"there is no file {place}")
        self.timeout, self.traits = timeout, Traits(name)
        self._stop: Stopped | None = None
        self._thread = ThreadPoolExecutor(1)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-B", "-c", _START, json.dumps(list(map(str, sys.path)))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            env={"MPLBACKEND": "Agg", **os.environ},  # a plot that the file shows would wait for its window to close
        )
        try:
            reply = self._exchange([place, name, task], timeout and timeout + _IMPORT_SECONDS)
            if isinstance(reply, str):
                raise ExactPCAError(reply)
            self.traits = Traits(*reply)
        except Stopped as stop:
            self._stop = Stopped(f"was never called, because importing {Path(place).name} {stop}")
        except BaseException:
            self.close()
            raise

    def __call__(self, A: Array, options: Options) -> Outcome:
        if self._stop:
            raise self._stop
        reply = self._exchange([A, asdict(options)], self.timeout)
        if isinstance(reply, str):
            raise Stopped(reply)
        return Outcome(*reply)

    def _exchange(self, request: Any, seconds: float | None) -> Any:
        def talk() -> Any:
            assert self._process.stdin and self._process.stdout
            send(self._process.stdin, [seconds, request])
            return receive(self._process.stdout)

        try:
            return self._thread.submit(talk).result(seconds)
        except TimeoutError:
            self._stop = hang(seconds or 0)
        except (OSError, ValueError):
            self._stop = Stopped(self._ending())
        raise self._stop

    def _ending(self) -> str:
        try:
            status = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "closes the pipe to the audit"
        if status >= 0:
            return f"exits the process with status {status}"
        return f"crashes the process ({signal.strsignal(-status)})"

    def close(self) -> None:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._thread.shutdown(wait=False)
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
