"""What the function under audit promises: its task, and the conventions of its argument and result."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any

from exactpca.core.conventions import Conventions, Samples, require_choice, require_count
from exactpca.core.errors import ExactPCAError

MOST_COMPONENTS = 20
"""The largest `k`. The inputs need more features than that, and their exact spectra must stay quick."""

OPTIONS_OF = {
    "svd": ("v", "values", "form", "dtype"),
    "eigh": ("vectors", "values", "dtype"),
    "covariance": ("ddof", "samples", "dtype"),
    "correlation": ("ddof", "samples", "dtype"),
    "pca": ("ddof", "samples", "vectors", "values", "form", "standardize", "center", "k", "dtype"),
}
CHOICES: dict[str, tuple[Any, ...]] = {
    "v": ("Vt", "V"),
    "vectors": ("columns", "rows"),
    "values": ("vector", "matrix"),
    "ddof": (0, 1),
    "samples": ("rows", "columns"),
    "standardize": (False, True),
    "form": (None, "compact", "full", "thin"),
}
"""The conventions under which a function that fails is tried again."""
DTYPES = ("float64", "float32", "int64", "complex128", "complex64")


@dataclass(frozen=True)
class Options:
    task: str
    v: str = "Vt"
    vectors: str = "columns"
    values: str = "vector"
    form: str | None = None
    ddof: int = 0
    samples: Samples = "rows"
    standardize: bool = False
    center: bool = True
    k: int | None = None
    dtype: str = "float64"

    @property
    def takes_data(self) -> bool:
        return self.task not in ("svd", "eigh")

    @property
    def correlates(self) -> bool:
        return self.task == "correlation" or self.standardize

    @property
    def conventions(self) -> Conventions:
        """Those of the data as the audit holds it, which is always one sample a row."""
        return Conventions(ddof=self.ddof, center=self.center)

    def changes_from(self, other: "Options | None" = None) -> dict[str, Any]:
        """The keywords that turn the other options, or the defaults, into these."""
        before = asdict(other or Options(self.task))
        return {name: value for name, value in asdict(self).items() if value != before[name]}

    def alternatives(self) -> Iterator["Options"]:
        """The other conventions, nearest first."""
        names = [name for name in OPTIONS_OF[self.task] if name in CHOICES]
        choices: list[Any] = [{self.form, "compact"} if name == "form" else CHOICES[name] for name in names]
        others = [replace(self, **dict(zip(names, values, strict=True))) for values in product(*choices)]
        return iter(sorted(others, key=lambda other: (len(other.changes_from(self)), repr(other)))[1:])


def keywords(options: Mapping[str, Any]) -> list[str]:
    """
    >>> keywords({"ddof": 1, "v": "V"})
    ['ddof=1', 'v="V"']
    """
    return [f"{name}={value!r}".replace("'", '"') for name, value in options.items()]


def read_options(task: str, given: Mapping[str, Any]) -> Options:
    require_choice("the task of an audit", task, tuple(OPTIONS_OF))
    defaults, chosen = asdict(Options(task)), dict(given)
    for name, value in given.items():
        if name not in OPTIONS_OF[task] and (name not in defaults or repr(value) != repr(defaults[name])):
            raise ExactPCAError(f"an audit of {task} has no option {name}; it takes {', '.join(OPTIONS_OF[task])}")
        if choices := (False, True) if name == "center" else CHOICES.get(name):
            require_choice(name, value, choices)
            chosen[name] = choices[choices.index(value)]  # a plain Python value, for JSON
    if given.get("k") is not None:
        chosen["k"] = require_count("k", given["k"], 1, MOST_COMPONENTS)
    if "dtype" in given:
        chosen["dtype"] = _dtype_name(given["dtype"])
    options = Options(task, **chosen)
    require_choice("dtype", options.dtype, DTYPES[:3] if options.takes_data else DTYPES)
    return options


def _dtype_name(dtype: Any) -> str:
    import numpy as np  # the command line lists the options without loading it

    try:
        return str(np.dtype(dtype).name)
    except (TypeError, ValueError):
        return str(dtype)
