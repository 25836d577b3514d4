"""Measures one result against every law of its task."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from exactpca.laws import definitions
from exactpca.laws.definitions import Equation
from exactpca.laws.floats import EIGEN_THRESHOLD, EIGENBASIS_THRESHOLD, FLOATS, THRESHOLD, Array, norm, ratio
from exactpca.testing.auditing.calling import Outcome, Parts, Traits
from exactpca.testing.auditing.case import Case

RETURNS, UNCHANGED, SHAPE, FINITE = "returns", "input-unchanged", "shape", "finite"
PRECONDITIONS = (RETURNS, SHAPE, FINITE)
"""Where one of these fails, the other laws cannot be measured."""

_LAWS_OF = {
    "svd": ("non-negativity", "order", "singular-values", "orthonormality", "reconstruction"),
    "eigh": ("eigenvalues", "orthonormality", "eigenpairs"),
    "covariance": ("covariance", "symmetry"),
    "correlation": ("correlation", "symmetry", "bounds"),
    "pca": ("non-negativity", "order", "variances", "orthonormality", "eigenpairs"),
}
ESTIMATOR_LAWS = ("mean", "explained", "singular-values", "scores", "reconstruction")
_VALUES = {
    "svd": ("singular-values", "σ = the exact singular values"),
    "eigh": ("eigenvalues", "λ = the exact eigenvalues"),
    "pca": ("variances", "λ = the exact variances"),
}


def laws_of(task: str, is_estimator: bool = False) -> tuple[str, ...]:
    return (RETURNS, UNCHANGED, SHAPE, FINITE, *_LAWS_OF[task], *(ESTIMATOR_LAWS if is_estimator else ()))


class Miss(IntEnum):
    INACCURATE = 1
    """Past LAPACK's threshold."""
    WRONG = 2
    """Past `wrong_beyond`."""


def wrong_beyond(case: Case) -> float:
    """The relative error that leaves a third of the digits. Forming AᵀA, the usual unstable step, keeps half."""
    return float(case.epsilon ** (1 / 3))


class Breach(NamedTuple):
    miss: Miss
    message: str
    expected: Array | None = None
    got: Array | None = None
    ratio: float | None = None


def judge(case: Case, outcome: Outcome, traits: Traits) -> dict[str, Breach]:
    """The laws that the outcome breaks."""
    found = {}
    if outcome.changed:
        found[UNCHANGED] = Breach(Miss.WRONG, "The function changed the array that it was given.")
    if outcome.raised:
        return found | {RETURNS: Breach(Miss.WRONG, f"The function {outcome.raised}.")}
    parts = widened(outcome.parts, case)
    if fault := outcome.malformed or _shape_fault(case, parts, traits):
        return found | {SHAPE: Breach(Miss.WRONG, f"{fault[0].upper()}{fault[1:]}.")}
    if "explained" in parts and not case.values.any():
        del parts["explained"]  # shares of no variance are undefined
    for name, part in parts.items():
        if not np.isfinite(part).all():
            message = f"There is a NaN or an infinity in {_label(name, case)}."
            return found | {FINITE: Breach(Miss.WRONG, message, got=_as_returned(name, part, case))}
    with np.errstate(all="ignore"):
        for equation, scale in _equations(case, parts, traits):
            breach = _measured(equation, scale, case)
            if breach and (equation.law not in found or breach.miss > found[equation.law].miss):
                found[equation.law] = breach
    return found


def widened(parts: Parts, case: Case) -> Parts:
    """In double precision. For one feature, a lone number stands for a vector or matrix, as it does in `np.cov`."""
    lone = case.options.takes_data and case.shape[1] == 1
    wide = {}
    for name, part in parts.items():
        if lone and part.size == 1 and name in ("matrix", "vectors", "values"):
            part = part.reshape((1,) if name == "values" else (1, 1))
        wide[name] = part.astype(complex if part.dtype.kind == "c" else float)
    return wide


def _measured(equation: Equation, scale: float, case: Case) -> Breach | None:
    threshold = THRESHOLD
    if case.options.task in ("eigh", "pca"):
        threshold = EIGENBASIS_THRESHOLD if equation.law == "orthonormality" else EIGEN_THRESHOLD
    found = ratio(equation, size=case.size, scale=scale, epsilon=case.epsilon)
    if found < threshold:
        return None
    if found * case.size * case.epsilon > wrong_beyond(case):
        return Breach(Miss.WRONG, f"This fails: {equation.statement}.", equation.right, equation.left, found)
    margin = f"It is off by {found:.3g} rounding errors, where a stable method stays below {threshold:g}."
    message = f"This holds only roughly: {equation.statement}. {margin}"
    return Breach(Miss.INACCURATE, message, equation.right, equation.left, found)


def _label(name: str, case: Case) -> str:
    if case.options.task == "svd":
        return {"values": "s", "vectors": case.options.v}.get(name, name)
    labels = {"explained": "explained_variance_ratio_", "singular": "singular_values_", "mean": "mean_"}
    labels |= {"restored": "the result of inverse_transform", "matrix": "the result", "fit_vectors": "the components"}
    return labels.get(name, f"the array of {name.removeprefix('fit_')}")


def _as_returned(name: str, part: Array, case: Case) -> Array:
    return part.T if name == "vectors" and (_label(name, case) == "Vt" or case.options.vectors == "rows") else part


def _shape_fault(case: Case, parts: Parts, traits: Traits) -> str:
    for name, shapes in _shapes(case, parts, traits).items():
        if name in parts and parts[name].shape not in shapes:
            due = sorted({_as_returned(name, np.empty(shape), case).shape for shape in shapes})
            found = _as_returned(name, parts[name], case).shape
            return f"the shape of {_label(name, case)} is {found}, where {' or '.join(map(str, due))} is due"
    return ""


def _shapes(case: Case, parts: Parts, traits: Traits) -> dict[str, list[tuple[int, ...]]]:
    """The shapes that each part may have."""
    (m, n), options = case.shape, case.options
    if "matrix" in parts:
        return {"matrix": [(n, n)]}
    counts = [min(m, n)] if options.task != "pca" else [options.k] if options.k else [min(m, n), n]
    given = parts["values"].size
    if options.form == "compact" or traits.chooses_k:
        most = int(np.count_nonzero(case.values)) if options.task == "svd" else max(counts)
        counts = [min(given, most)]
    k = given if given in counts else counts[0]
    if options.task == "svd":
        widths = {"full": [(m, n)], None: [(m, n), (k, k)]}.get(options.form, [(k, k)])
        return {"values": [(k,)], "U": [(m, u) for u, _ in widths], "vectors": [(n, v) for _, v in widths]}
    return {
        "values": [(count,) for count in counts],
        **{name: [(n, k)] for name in ("vectors", "fit_vectors")},
        **{name: [(k,)] for name in ("explained", "singular")},
        "mean": [(n,), (1, n), (n, 1)],
        "scores": [(m - 1, k)],
        "fit_scores": [(m, k)],
        "restored": [(m - 1, n)],
    }


def _equations(case: Case, parts: Parts, traits: Traits) -> Iterator[tuple[Equation, float]]:
    """Each equation, with the result on its left, and the scale of its errors."""
    task, scale = case.options.task, case.scale
    if "matrix" in parts:
        M, letter = parts["matrix"], "R" if task == "correlation" else "S"
        yield Equation(task, f"{letter} = the exact {task} matrix", M, case.matrix), scale
        yield definitions.symmetry(FLOATS, M, letter), scale
        if task == "correlation":
            yield Equation("bounds", "|Rᵢⱼ| ≤ 1", M, np.clip(M.real, -1, 1)), scale
        return
    values, P, letter = parts["values"], parts["vectors"], "σ" if task == "svd" else "λ"
    k, ordered = len(values), values[np.argsort(-values.real, kind="stable")]
    if task != "eigh":
        yield Equation("non-negativity", f"{letter} ≥ 0", values[None], np.maximum(values.real, 0)[None]), scale
        yield Equation("order", f"{letter}₁ ≥ {letter}₂ ≥ …", values[None], ordered[None]), scale
    exact = case.values[:k] if case.options.k or traits.chooses_k else case.values
    yield Equation(*_VALUES[task], np.pad(ordered, (0, len(exact) - k))[None], exact[None]), scale
    yield definitions.orthonormality(FLOATS, P, "V" if task == "svd" else "P"), 1
    if task == "svd":
        yield definitions.orthonormality(FLOATS, parts["U"], "U"), 1
        yield definitions.reconstruction(FLOATS, case.A, parts["U"][:, :k], np.diag(values), P[:, :k]), scale
    else:
        pairs = definitions.eigenpairs(FLOATS, case.matrix, P, np.diag(values), "S" if task == "pca" else "A")
        yield Equation(pairs.law, pairs.statement, pairs.right, pairs.left), scale
    if traits.is_estimator and case.shape == case.A.shape:
        yield from _estimator_equations(case, parts, traits)


def _estimator_equations(case: Case, parts: Parts, traits: Traits) -> Iterator[tuple[Equation, float]]:
    X, mean, P = case.A, case.moments.mean, parts["vectors"]
    variances = case.values[: P.shape[1]]
    unit = case.moments.deviations if case.options.standardize else 1
    centered, scale = (X - mean) / unit, norm(X / unit)
    if "mean" in parts and case.options.center:
        yield Equation("mean", "mean_ = the exact mean", parts["mean"].reshape(1, -1), mean[None]), np.abs(X).max()
    if "explained" in parts:
        total = case.values.sum()
        shares = Equation("explained", "share = λ / tr S", parts["explained"][None], variances[None] / total)
        yield shares, case.scale / total
    if "singular" in parts:
        squares = parts["singular"][None] ** 2 / case.options.conventions.divisor(len(X))
        statement = f"σ² / ({case.options.conventions.divisor_name}) = λ".replace("(n)", "n")
        yield Equation("singular-values", statement, squares, variances[None]), case.scale
    # Whitening divides by deviations, so it is judged only along components where those are well determined.
    kept = (variances > max(case.values[0] / case.size, case.epsilon)) | (not traits.whitens)
    deviations = np.sqrt(np.abs(parts["values"])) if traits.whitens else 1
    for name, method, rows, basis in (
        ("scores", "transform", centered[1:], P),
        ("fit_scores", "fit_transform", centered, parts.get("fit_vectors", P)),
    ):
        if name in parts:
            scores = (parts[name] * deviations)[:, kept]
            yield Equation("scores", f"{method}(X) = (X − μ)P", scores, rows @ basis[:, kept]), scale
    if "restored" in parts and kept.all():
        restored = (centered[1:] @ P @ FLOATS.adjoint(P)) * unit + mean
        statement = "inverse_transform(scores) = scores·P* + μ"
        yield Equation("reconstruction", statement, parts["restored"], restored), norm(X)
