"""How the exact records show themselves."""

import pytest

import exactpca as ep
from exactpca.render import FORMATS


def text(record):
    return " ".join(repr(record).split())


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (lambda: ep.svd("1 2; 3 6; 5 10"), "σ₁ = √175 = 5√7 ≈ 13.23, σ₂ = 0"),
        (lambda: ep.eig("2 3; 0 2"), "not diagonalizable"),
        (lambda: ep.eig("a b; c d"), "This assumes c ≠ 0"),
        (lambda: ep.eigh("-1 2 4; 2 0 1; 4 1 1"), "λ₁ ≈ 4.96185, λ₂ ≈ −0.600765, λ₃ ≈ −4.36109"),
        (lambda: ep.pca("1 2; 3 6; 5 10", ddof=1), "divided by n − 1 = 2"),
        (lambda: ep.pca("1 0; -1 0; 0 2; 0 -2"), "4/5 = 80% 80%"),
        (lambda: ep.Gaussian([1, 2], "2 0; 0 3"), "μ = (1, 2)"),
    ],
)
def test_a_record_says(record, words):
    shown = record()
    assert words in text(shown)
    assert all(shown.render(format) for format in FORMATS)


def test_a_large_result_stays_short():
    A = [[(7 * i * i + 3 * i * j + j**3) % 19 - 9 for j in range(30)] for i in range(31)]
    assert len(repr(ep.svd(A))) < 5000
    assert "too long to print" in text(ep.svd(A))


def test_values_beyond_floats():
    assert "3.333×10³⁹⁹" in text(ep.svd([[10**400 // 3, 1], [2, 3]]))
