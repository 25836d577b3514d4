"""The conventional answer to each part of a question."""

from typing import Any

from exactpca.algebra.arrays import Array
from exactpca.algebra.expressions import to_matrix, to_sympy
from exactpca.algebra.fields import Matrix
from exactpca.algebra.functions import radical
from exactpca.algebra.radicals import positive_root
from exactpca.algebra.terms import Term, total
from exactpca.exact.columns import root_at, unit_matrix
from exactpca.exact.eigen import polynomial_view
from exactpca.exact.record import sequence
from exactpca.exact.spectrum import Spectrum
from exactpca.inputs.exact import terms_of
from exactpca.tasks.question import Question

UNDEFINED = "undefined"


def frobenius_error(spectrum: Spectrum, k: int) -> Term:
    """√(λₖ₊₁ + λₖ₊₂ + …), for the spectrum of A*A. All the roots of a factor add up to one of its coefficients."""
    field, left = spectrum.field, spectrum.eigenvalues[k : spectrum.rank]
    if len(left) == 1:
        return root_at(left[0], left[0].extension.generator)
    plain, rest = field.zero, []
    for family in spectrum.families:
        counts = [left.count(place) for place in family.places]
        whole = sorted(counts)[len(counts) // 2]
        plain -= family.extension.modulus[family.extension.degree - 1] * field.rational(whole)
        for place, count in zip(family.places, counts, strict=True):
            rest += [place.term if count > whole else -place.term] * abs(count - whole) if count != whole else []
    return radical(total([field.term(plain), *rest])) if rest else positive_root(field, plain)


def _matrix(question: Question, matrix: Matrix) -> Any:
    return to_matrix(terms_of(question.source.field, matrix))


def _moments(question: Question) -> dict[str, Any]:
    moments = question.moments
    centered: Array = moments.laid_out(terms_of(moments.field, moments.centered))
    key = {
        "mean": sequence(map(moments.field.term, moments.mean)),
        "centered": to_matrix(centered),
        "covariance": _matrix(question, moments.covariance),
    }
    if "correlation" in question.parts:
        key["correlation"] = to_matrix(moments.correlation) if question.has_correlation else UNDEFINED
    return key


def _factors(question: Question) -> dict[str, Any]:
    return {"Sigma": question.svd.Sigma, "V": question.svd.V, "U": question.svd.U}


def key_of(question: Question) -> dict[str, Any]:
    source = question.source
    match question.task:
        case "charpoly":
            return {"charpoly": polynomial_view(question.eigen.spectrum).as_expr()}
        case "eig" | "eigh":
            eigen = question.eigen
            return {
                "charpoly": polynomial_view(eigen.spectrum).as_expr(),
                "eigenvalues": eigen.values,
                "P": eigen.vectors,
            }
        case "gram-schmidt":
            return {"Q": to_matrix(unit_matrix(question.basis, source.shape[0]))}
        case "covariance" | "correlation":
            return _moments(question)
        case "pca":
            pca = question.pca
            scores = {"scores": pca.transform(source), "explained": pca.explained_ratio}
            return _moments(question) | {"eigenvalues": pca.variances, "P": pca.components} | scores
        case "svd":
            return {"singular_values": question.svd.singular_values} | _factors(question)
        case "low-rank":
            k = question.k or 0
            best = {
                "approximation": question.svd.truncate(k),
                "error": to_sympy(frobenius_error(question.svd.spectrum, k)),
            }
            return {"singular_values": question.svd.singular_values} | _factors(question) | best
        case "gaussian":
            gaussian, point = question.gaussian, question.point
            at_point = {"mahalanobis": gaussian.mahalanobis(point), "density": gaussian.pdf(point)}
            return {"determinant": gaussian.determinant, "inverse": gaussian.inverse} | at_point
    A, adjoint = source.matrix, source.field.adjoint(source.matrix)
    products = {"AAt": _matrix(question, A * adjoint), "AtA": question.eigen.matrix}
    return (
        _moments(question) | products | {"eigenvalues": question.eigen.values, "P": question.svd.V} | _factors(question)
    )
