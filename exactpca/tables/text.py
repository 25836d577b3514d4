"""Files as bytes, and bytes as text."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from typing import IO

from exactpca.core.errors import ExactPCAError
from exactpca.core.limits import TEXT_FILE_BYTES

FilePath = str | os.PathLike[str]

_ENCODINGS = [
    "ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32",
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950",
]  # fmt: skip
"""Unicode, and the code pages that Windows saves in."""


def name_of(path: FilePath) -> str:
    """What a message calls the file."""
    return "standard input" if path == "-" else os.path.basename(path)


@contextmanager
def opened(path: FilePath) -> Iterator[IO[bytes]]:
    """The file, or standard input for `-`, as a stream that can be read more than once."""
    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        except OSError as error:
            missing = error.errno == errno.ENOENT
            raise ExactPCAError(f"there is no file {path}" if missing else f"{path}: {error.strerror}") from None
        if path == "-" or not stream.seekable():
            from tempfile import TemporaryFile

            pipe, stream = stream, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(pipe, stream)
            stream.seek(0)
        yield stream


def encoding_of(data: bytes) -> str:
    """The encoding that charset-normalizer finds.

    It rates text by how much it looks like prose, which √2 does not. So no reading is ruled out for its looks, and
    among those that it offers UTF-8 comes first.
    """
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    if not readings:
        raise ExactPCAError("the file is not text in a known encoding; save it as UTF-8")
    return min(
        readings, key=lambda r: ("utf_8" not in r.could_be_from_charset, r.chaos, r.encoding != "cp1252")
    ).encoding


def tidied(text: str) -> str:
    """With Unix line ends, and without the byte-order marks and padding that no editor shows."""
    return text.replace("\0", "").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> str:
    r"""Bytes as text, in whichever encoding they were saved.

    >>> decode("σ = √2\r\n".encode("utf-16")), decode("√2".encode())
    ('σ = √2\n', '√2')
    """
    return tidied(data.decode(encoding_of(data)))


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`."""
    with opened(path) as stream:
        TEXT_FILE_BYTES.require(stream.seek(0, os.SEEK_END))
        stream.seek(0)
        return decode(stream.read())
