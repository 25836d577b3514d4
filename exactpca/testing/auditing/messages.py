"""What the audit and its worker process send each other: JSON and plain arrays, so that reading runs no code."""

import base64
import json
from typing import IO, Any

import numpy as np

from exactpca.laws.floats import Array

_MOST_BYTES = 1 << 28


def send(stream: IO[bytes], message: Any) -> None:
    stream.write(json.dumps(message, default=_encoded).encode() + b"\n")
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Raises ValueError if the other side has gone."""
    return json.loads(stream.readline(_MOST_BYTES), object_hook=_decoded)


def _encoded(array: Array) -> dict[str, Any]:
    order: Any = "F" if array.flags.fnc else "C"
    contents = base64.b64encode(array.tobytes(order)).decode()
    return {"bytes": contents, "dtype": array.dtype.str, "shape": array.shape, "order": order}


def _decoded(fields: dict[str, Any]) -> Any:
    if "bytes" not in fields:
        return fields
    flat = np.frombuffer(base64.b64decode(fields["bytes"]), fields["dtype"])
    return flat.reshape(fields["shape"], order=fields["order"]).copy(fields["order"])
