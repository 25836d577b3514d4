"""One call of the function under audit, with whatever it returns brought to plain arrays."""

import copy
import io
import random
import sys
import traceback
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from exactpca.core.errors import ExactPCAError
from exactpca.laws.floats import Array
from exactpca.testing.auditing.guards import finite_svd
from exactpca.testing.auditing.options import Options

Parts = dict[str, Array]
"""`matrix`, or `values` and `vectors` (as columns) with `U` for an SVD. An estimator adds what else it offers."""

_RETURNED = {"svd": ("U", "values", "vectors"), "eigh": ("values", "vectors"), "pca": ("values", "vectors")}
_SPOKEN = {"svd": "(U, s, Vt)", "eigh": "(values, vectors)", "pca": "(variances, components)"}
_RECORD_FIELDS = {
    "svd": ("U", "singular_values", "V"),
    "eigh": ("values", "vectors"),
    "pca": ("variances", "components"),
}
_HERE = Path(__file__).parent
_MOST_CHARACTERS = 300
_MOST_ENTRIES = 10**5
"""A result of the wrong shape is kept for diagnosis only up to this size."""


class Outcome(NamedTuple):
    parts: Parts
    raised: str = ""
    malformed: str = ""
    changed: bool = False


class Traits(NamedTuple):
    """What can be told of a function without calling it."""

    name: str
    """A Python expression for it, once `source` has run. Without a source, only a label."""
    source: str = ""
    is_estimator: bool = False
    k: int | None = None
    chooses_k: bool = False
    whitens: bool = False


class Stopped(BaseException):
    """The function hung or ended its process. No `except Exception` inside the function can swallow this."""


class _Malformed(Exception):
    pass


def prepared(function: Any, task: str) -> tuple[Any, Traits]:
    """The function, or an instance if it is an estimator's class, and its traits."""
    owner = function if hasattr(function, "__qualname__") else type(function)
    module, name = getattr(owner, "__module__", None), owner.__qualname__
    is_estimator = task == "pca" and hasattr(function, "fit")
    if not (is_estimator or callable(function)):
        raise ExactPCAError(f"an audit of {task} needs a function, and this is a {type(function).__name__}")
    importable = module not in (None, "__main__") and "<" not in name and not hasattr(function, "__func__")
    source = _import_line(str(module), name.partition(".")[0]) if importable else ""
    if not is_estimator:
        return function, Traits(name, source if owner is function else "")
    if isinstance(function, type):
        try:
            function, name = function(), f"{name}()"
        except Exception as error:
            raise ExactPCAError(f"{owner.__name__}() raised {describe(error)}; pass an instance") from error
    elif (written := " ".join(repr(function).split())).startswith(f"{name}("):
        name = written
    else:
        source = ""
    count = getattr(function, "n_components", None)
    k = int(count) if isinstance(count, int | np.integer) else None
    whitens = getattr(function, "whiten", False) is True
    return function, Traits(name, source, True, k, count is not None and k is None, whitens)


def _import_line(module: str, name: str) -> str:
    """From the public module, where a private one inside it holds the definition."""
    public = module.partition("._")[0]
    return f"from {public if hasattr(sys.modules.get(public), name) else module} import {name}"


def describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent != _HERE and "importlib" not in frame.filename]
    where = f" ({Path(own[0].filename).name}, line {own[0].lineno})" if own else ""
    try:
        words = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:  # its __str__ is the function's code too
        words = type(error).__name__
    return " ".join(words.split())[:_MOST_CHARACTERS] + where


@contextmanager
def keeping_random_state() -> Iterator[None]:
    """Put back the global generators, which `call` seeds."""
    states = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


class _Sink(io.StringIO):
    def write(self, text: str, /) -> int:
        return len(text)  # keeps nothing, so that a loop that prints cannot fill the memory


def call(function: Any, A: Array, options: Options) -> Outcome:
    """A function that draws from the global generators draws the same for the same input, so reports repeat."""
    before, sink = A.copy(), _Sink()
    random.seed(seed := zlib.crc32(A.tobytes()))
    np.random.seed(seed)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            redirect_stdout(sink),
            redirect_stderr(sink),
            finite_svd(),
        ):
            estimates = options.task == "pca" and hasattr(function, "fit")
            outcome = Outcome(_fit(function, A, options) if estimates else _unpack(function(A), options))
        side = max(A.shape) if not options.takes_data else A.shape[options.samples == "rows"]
        for part in outcome.parts.values():
            if part.size > max(_MOST_ENTRIES, side**2, A.size):
                raise _Malformed(f"the result holds an array of shape {part.shape}, far more than is due")
    except _Malformed as fault:
        outcome = Outcome({}, malformed=str(fault))
    except (KeyboardInterrupt, Stopped):
        raise
    except MemoryError:
        raise Stopped("runs out of memory") from None
    except SystemExit as error:
        outcome = Outcome({}, raised=f"tried to exit with {describe(error)}")
    except BaseException as error:
        outcome = Outcome({}, raised=f"raised {describe(error)}")
    return outcome._replace(changed=not np.array_equal(A, before))


def _array(value: Any, name: str) -> Array:
    try:
        array = np.array(value.detach() if hasattr(value, "detach") else value)
        if array.dtype.kind == "O" and value is not None:  # fractions, decimals or sympy numbers
            array = array.astype(complex)
            array = array if array.imag.any() else array.real
    except (TypeError, ValueError, OverflowError) as error:
        raise _Malformed(f"{name} is not a rectangular array of numbers") from error
    if array.dtype.kind not in "biufc":
        raise _Malformed(f"{name} is {'None' if value is None else 'not an array of numbers'}")
    return array


def _unpack(result: Any, options: Options) -> Parts:
    names = _RETURNED.get(options.task)
    if names is None:
        return {"matrix": _array(result, "the result")}
    fields = _RECORD_FIELDS[options.task]
    if all(hasattr(result, field) for field in fields):
        record = result.numeric() if hasattr(result, "numeric") else result
        return {name: _array(getattr(record, field), field) for name, field in zip(names, fields, strict=True)}
    if not isinstance(result, tuple | list) or len(result) != len(names):
        found = f"{len(result)} items" if isinstance(result, tuple | list) else f"of type {type(result).__name__}"
        raise _Malformed(f"the result is {'None' if result is None else found}, not {_SPOKEN[options.task]}")
    parts = {
        name: _array(item, f"item {place} of the result")
        for place, (name, item) in enumerate(zip(names, result, strict=True), start=1)
    }
    if options.vectors == "rows" or (options.task == "svd" and options.v == "Vt"):
        parts["vectors"] = parts["vectors"].conj().T if options.task == "svd" else parts["vectors"].T
    if options.values == "matrix":
        D = parts["values"]
        if D.ndim != 2 or np.count_nonzero(D) != np.count_nonzero(D.diagonal()):
            raise _Malformed("the values are not a diagonal matrix")
        parts["values"] = D.diagonal()
    return parts


def _fit(estimator: Any, X: Array, options: Options) -> Parts:
    def attribute(model: Any, name: str) -> Array:
        if not hasattr(model, name):
            raise _Malformed(f"the fitted estimator has no {name}")
        return _array(getattr(model, name), name)

    def by_rows(value: Any, name: str) -> Array:
        return _array(value, name).T if options.samples == "columns" else _array(value, name)

    model = copy.deepcopy(estimator)
    model.fit(X)
    parts = {"values": attribute(model, "explained_variance_"), "vectors": attribute(model, "components_").T}
    optional = {"mean": "mean_", "explained": "explained_variance_ratio_", "singular": "singular_values_"}
    parts |= {part: attribute(model, name) for part, name in optional.items() if getattr(model, name, None) is not None}
    if hasattr(model, "transform"):
        # Without its first sample the data has another mean, which shows a transform that centres afresh.
        scores = model.transform(X[:, 1:] if options.samples == "columns" else X[1:])
        parts["scores"] = by_rows(scores, "the result of transform")
        if hasattr(model, "inverse_transform"):
            parts["restored"] = by_rows(model.inverse_transform(scores), "the result of inverse_transform")
    if hasattr(model, "fit_transform"):
        model = copy.deepcopy(estimator)
        parts["fit_scores"] = by_rows(model.fit_transform(X), "the result of fit_transform")
        parts["fit_vectors"] = attribute(model, "components_").T
    return parts
