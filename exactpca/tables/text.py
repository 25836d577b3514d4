"""Files as bytes, and bytes as text."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from exactpca.core.errors import ExactPCAError
from exactpca.core.limits import TEXT_FILE_BYTES

FilePath = str | os.PathLike[str]

_ENCODINGS = [
    "ascii", "utf_8", "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be", "utf_32",
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950",
]  # fmt: skip
"""Unicode, and the code pages that Windows saves in."""
_STRAYS = bytes.maketrans(b"\x1a\x1b", b"  ")
"""The end mark of DOS, and the escape of a terminal's colours. With these a short text would pass for binary."""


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
    """The encoding that chardet finds."""
    from chardet import detect

    encoding = detect(
        data.translate(_STRAYS),
        max_bytes=len(data) + 1,
        compat_names=False,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None:
        raise ExactPCAError("the file is not text in a known encoding; save it as UTF-8")
    return encoding


def tidied(text: str) -> str:
    """With Unix line ends, and without the byte-order marks, padding and end marks that no editor shows."""
    return text.rstrip("\x1a").replace("\0", "").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> str:
    r"""Bytes as text, in whichever encoding they were saved.

    >>> decode("σ = √2\r\n".encode("utf-16")), decode("√2".encode())
    ('σ = √2\n', '√2')
    """
    return tidied(data.decode(encoding_of(data), "replace"))


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`."""
    with opened(path) as stream:
        TEXT_FILE_BYTES.require(stream.seek(0, os.SEEK_END))
        stream.seek(0)
        return decode(stream.read())
