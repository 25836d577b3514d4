"""Jobs for a pool under test."""

import os
import time
from pathlib import Path

from exactpca.core.errors import ExactPCAError

_kept = []


def warm_up():
    pass


def warm_further():
    time.sleep(float(os.environ.get("WARMING_SECONDS", 0)))


def identity():
    return os.getpid()


def spin(note):
    """In compiled code that holds the GIL, as the algebra does."""
    Path(note).write_text(str(os.getpid()))
    return sum(range(10**15))


def hoard(megabytes, seconds):
    _kept.append(b"x" * (megabytes * 10**6))
    time.sleep(seconds)
    return os.getpid()


def refuse():
    raise ExactPCAError("no good")


def break_down():
    return {}["missing"]


def die():
    os._exit(3)
