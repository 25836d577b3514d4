"""Whether a matrix is what was asked for, is not trivial, and is pleasant to work by hand."""

from itertools import combinations
from math import isqrt

from flint import fmpq_mat, fmpz, fmpz_mat

from exactpca.problems.frames import Rows, transposed
from exactpca.problems.request import DATA, GENERAL, SINGULAR, Request

LARGEST_ENTRY = 20
"""Of any problem. The search starts with far less room, and is given more the longer it takes."""


def scatter(X: Rows, *, center: bool = True) -> fmpq_mat:
    """The sum of the outer products of the samples, which are the rows."""
    n, data = len(X), fmpz_mat(X)
    sums = fmpz_mat([[sum(column) * center for column in zip(*X, strict=True)]])
    return fmpq_mat(data.transpose() * data * n - sums.transpose() * sums) / n


def _is_connected(G: fmpq_mat) -> bool:
    """If not, some order of its rows and columns makes it block triangular, and so a smaller problem."""
    links = fmpz_mat([[int(i == j or x != 0) for j, x in enumerate(row)] for i, row in enumerate(G.tolist())])
    return all((links ** G.nrows()).entries())


def _is_diagonal(G: fmpq_mat) -> bool:
    return not any(G[i, j] or G[j, i] for i, j in combinations(range(G.nrows()), 2))


def _is_mixed(G: fmpq_mat, room: int) -> bool:
    return _is_connected(G) if room < LARGEST_ENTRY else not _is_diagonal(G)


def _is_square(value: int) -> bool:
    return isqrt(value) ** 2 == value


def _has_spectrum(G: fmpq_mat, request: Request, room: int) -> bool:
    """Whether the eigenvalues are rational but for any quadratic pair, and repeat as they should."""
    factors = [(f, times) for f, times in G.charpoly().numer().factor()[1] if f[0]]
    if sum(f.degree() * times for f, times in factors) != request.rank:
        return False
    if sorted(times for _, times in factors if times > 1) != [request.multiplicity] * (request.multiplicity > 1):
        return False
    higher = [f for f, _ in factors if f.degree() > 1]
    if [f.degree() for f in higher] != [2] * request.quadratic:
        return False
    for f in higher:
        discriminant = f[1] ** 2 - 4 * f[0] * f[2]
        under_root = fmpz(1)
        for prime, power in discriminant.factor():
            under_root *= prime ** (power % 2)
        most = 1 if request.complex and request.difficulty != "hard" else 3 * room
        if (discriminant < 0) != request.complex or under_root > most:
            return False
    return True


def _is_fit_data(X: Rows, request: Request, room: int) -> bool:
    n, conventions = len(X), request.conventions
    sums, is_early = [sum(column) for column in transposed(X)], room < LARGEST_ENTRY
    if not all(sums) or (is_early and len(set(map(tuple, X))) < min(n, 8)):
        return False
    S = scatter(X, center=conventions.center) / conventions.divisor(n)
    if not all(S[j, j] for j in range(len(sums))) or not _is_mixed(S, room):
        return False
    has_whole_mean = not any(total % n for total in sums)
    if request.task == "worksheet":
        return has_whole_mean or not is_early
    if S.rank() != request.rank:
        return False
    if request.task != "pca" and request.difficulty == "hard":
        return not has_whole_mean
    needs_whole = (is_early and request.width == 2) or (request.task, request.difficulty) == ("covariance", "easy")
    if needs_whole and S.numer_denom()[1] > 1:
        return False
    if conventions.standardize:  # R is similar to D⁻¹S, with D the diagonal of S
        S = fmpq_mat([[x / row[i] for x in row] for i, row in enumerate(S.tolist())])
    if request.task == "correlation" and request.difficulty == "easy":
        return all(_is_square(int((S[0, 0] * S[j, j] * n**2 * (n - 1) ** 2).p)) for j in range(request.width))
    return request.task != "pca" or _has_spectrum(S, request, room)


def is_fit(A: Rows, request: Request, room: int) -> bool:
    if max(max(map(abs, row)) for row in A) > room:
        return False
    if request.task in DATA:
        return _is_fit_data(A, request, room)
    M = fmpq_mat(A)
    if not all(map(any, A + transposed(A))) or M.rank() != request.rank:
        return False
    if request.task == "gram-schmidt":
        G = M.transpose() * M
        return all(G[0, j] for j in range(request.width)) and (request.rank == 1 or G[0, 0] * G[1, 1] != G[0, 1] ** 2)
    if request.task in SINGULAR:
        G, H = M.transpose() * M, M * M.transpose()
        if request.height == request.width and G * H == H * G:  # U would be V again
            return False
        if not _is_mixed(G, room) or (_is_diagonal(H) and request.multiplicity < request.height):
            return False
        is_data = request.task == "worksheet"
        return _has_spectrum(G, request, room) and (not is_data or _is_fit_data(request.samples_of(A), request, room))
    if request.task in GENERAL and (transposed(A) == A or not _is_connected(M)):
        return False
    return _is_mixed(M, room) and _has_spectrum(M, request, room)
