"""A wheel of the exactpca that is running. It needs no sources, no build tool and no network."""

import io
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import exactpca
from exactpca.tables import csv_text

_WHEEL = b"Wheel-Version: 1.0\nGenerator: exactpca\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes on every run. A file that starts with `#!` is executable."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, without which the mode is ignored
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return buffer.getvalue()


def own_wheel() -> tuple[str, bytes]:
    """Its file name and its contents."""
    root, installed = Path(exactpca.__file__).parent, distribution("exactpca")
    stem = f"exactpca-{installed.version}"
    paths = (path for path in sorted(root.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    files = {path.relative_to(root.parent).as_posix(): path.read_bytes() for path in paths}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{stem}.dist-info/{name}"] = text.encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    hashes = {name: urlsafe_b64encode(sha256(data).digest()).rstrip(b"=").decode() for name, data in files.items()}
    record = f"{stem}.dist-info/RECORD"
    rows = [(name, f"sha256={hashes[name]}", len(data)) for name, data in files.items()]
    return f"{stem}-py3-none-any.whl", zipped(files | {record: csv_text([*rows, (record, "", "")]).encode()})
