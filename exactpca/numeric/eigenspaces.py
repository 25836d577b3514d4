"""The distinct eigenvalues of a general matrix, with their eigenspaces.

Rounding splits an eigenvalue with a Jordan block of size k into k values about ε^(1/k) apart, so no fixed distance
tells a repeated eigenvalue from two close ones. Two values are joined when the point between them is itself an
eigenvalue of a matrix within rounding of A. The mean of the joined values is accurate, although none of them is.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.sparse.csgraph import connected_components

from exactpca.laws.floats import EPSILON, FLOATS, TINY, Array
from exactpca.numeric.bases import ties
from exactpca.numeric.rounding import resolution


@dataclass(frozen=True)
class Eigenspace:
    value: complex
    multiplicity: int
    basis: Array
    """Orthonormal columns, known to within `noise`."""
    noise: float


@dataclass(frozen=True)
class _Cluster:
    value: complex
    multiplicity: int
    error: float


def eigenspaces(A: Array) -> list[Eigenspace]:
    """The eigenspaces of a matrix with entries of ordinary size, by decreasing real part, then imaginary part."""
    # The diagonal blocks of the block triangular form have the eigenvalues, and nothing outside them can move one.
    count, block_of = connected_components(A != 0, connection="strong")
    blocks = (np.flatnonzero(block_of == block) for block in range(count))
    clusters = _ordered(_merged([found for block in blocks for found in _clusters(A[np.ix_(block, block)])]))
    rough, vectors = np.linalg.eig(A)
    values = np.array([cluster.value for cluster in clusters])
    backward = max(resolution(len(A)) * _size(A), TINY)
    spaces = []
    for index, cluster in enumerate(clusters):
        nearest = np.argsort(np.abs(rough - cluster.value))[: cluster.multiplicity]
        basis = np.linalg.qr(vectors[:, nearest])[0]
        gap = np.delete(np.abs(values - cluster.value), index).min(initial=np.inf)
        is_real = A.dtype.kind == "f" and cluster.value.imag == 0
        value = cluster.value.real if is_real else cluster.value
        if np.linalg.norm(A @ basis - value * basis, axis=0).max() > backward or (is_real and basis.imag.any()):
            _, sizes, Vt = np.linalg.svd(A - value * np.eye(len(A)))
            nullity = int(np.clip(np.count_nonzero(sizes <= backward), 1, cluster.multiplicity))
            basis, gap = FLOATS.adjoint(Vt[-nullity:]), sizes[:-nullity].min(initial=np.inf)
        noise = max(backward, cluster.error) / max(gap, backward)
        spaces.append(Eigenspace(cluster.value, cluster.multiplicity, basis, noise))
    return spaces


def _size(A: Array) -> float:
    """An upper bound on the 2-norm."""
    return float(min(np.linalg.norm(A), np.sqrt(np.linalg.norm(A, 1) * np.linalg.norm(A, np.inf))))


def _clusters(block: Array) -> list[_Cluster]:
    """The distinct eigenvalues of an irreducible matrix."""
    if len(block) == 1:
        return [_Cluster(complex(block[0, 0]), 1, EPSILON * abs(block[0, 0]))]
    A = linalg.matrix_balance(block, permute=False)[0]
    backward = resolution(len(A)) * _size(A)
    if np.array_equal(block, FLOATS.adjoint(block)):
        return [_Cluster(complex(value), 1, backward / 2) for value in np.linalg.eigvalsh(block)]
    values, left, right = linalg.eig(A, left=True)
    errors = backward / np.maximum(np.abs((left.conj() * right).sum(axis=0)), EPSILON)  # first-order bounds
    edges = [(i, j) for i, j in _spanning_tree(values) if abs(values[i] - values[j]) <= errors[i] + errors[j]]
    joined = np.zeros(A.shape, bool)
    T = linalg.schur(A, output="complex")[0] if edges else A
    for i, j in edges:
        joined[i, j] = _is_near_eigenvalue(T, (values[i] + values[j]) / 2, backward)
    count, group_of = connected_components(joined, directed=False)
    clusters = []
    for members in (np.flatnonzero(group_of == group) for group in range(count)):
        mean = complex(values[members].mean())
        if len(members) > 1 and _is_near_eigenvalue(T, mean, backward):
            is_real = A.dtype.kind == "f" and values[members].imag.min() <= 0 <= values[members].imag.max()
            clusters.append(_Cluster(mean.real if is_real else mean, len(members), backward * len(A)))
        else:  # a lone value, or a ring of ill-conditioned ones, which its centre does not stand for
            clusters += [_Cluster(complex(values[i]), 1, min(errors[i], backward * len(A))) for i in members]
    return clusters


def _spanning_tree(points: Array) -> list[tuple[int, int]]:
    """The shortest tree through the points (Prim). No third point is nearer to an edge's middle than its ends are."""
    distances, sources = np.abs(points - points[0]), np.zeros(len(points), int)
    outside = np.arange(len(points)) > 0
    edges = []
    while outside.any():
        new = int(np.where(outside, distances, np.inf).argmin())
        edges.append((int(sources[new]), new))
        outside[new] = False
        offered = np.abs(points - points[new])
        sources[offered < distances] = new
        distances = np.minimum(distances, offered)
    return edges


def _is_near_eigenvalue(T: Array, point: complex, distance: float) -> bool:
    """Whether a change of this size gives the triangular T this eigenvalue: σ_min(T − zI), by inverse iteration."""
    shifted = T - point * np.eye(len(T))
    if np.abs(shifted.diagonal()).min() <= distance:
        return True
    vector = np.random.default_rng(0).standard_normal(len(T))
    with np.errstate(all="ignore"):
        for side in "NCN":
            vector = linalg.solve_triangular(shifted, vector / np.linalg.norm(vector), side, check_finite=False)
        return not np.linalg.norm(vector) * distance < 1


def _merged(clusters: list[_Cluster]) -> list[_Cluster]:
    """Equal values joined, each under the most accurate of them."""
    merged: list[_Cluster] = []
    for new in sorted(clusters, key=lambda cluster: cluster.error):
        for index, old in enumerate(merged):
            if abs(old.value - new.value) <= old.error + new.error:
                merged[index] = _Cluster(old.value, old.multiplicity + new.multiplicity, old.error)
                break
        else:
            merged.append(new)
    return merged


def _ordered(clusters: list[_Cluster]) -> list[_Cluster]:
    ordered = sorted(clusters, key=lambda cluster: -cluster.value.real)
    errors = np.array([cluster.error for cluster in ordered])
    real_parts = np.array([cluster.value.real for cluster in ordered])
    for run in ties(real_parts, errors + np.append(errors[1:], 0)):
        ordered[run] = sorted(ordered[run], key=lambda cluster: -cluster.value.imag)
    return ordered
