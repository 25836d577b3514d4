import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import I, Matrix, Rational, sqrt

from exactpca.algebra.decide import is_zero
from exactpca.algebra.expressions import from_sympy, to_matrix
from exactpca.algebra.functions import close
from exactpca.core.errors import ExactPCAError, NotationError
from exactpca.notation.reading import read_matrix, read_number
from exactpca.notation.vocabulary import Vocabulary
from exactpca.notation.writing import write

a, b, theta = sympy.symbols("a b θ", real=True)
V = Matrix([[1, -2], [2, 1]]) / sqrt(5)
PLAIN = Matrix([[1, -2], [Rational(5, 2), 4]])


def read(text):
    return to_matrix(read_matrix(text))


@pytest.mark.parametrize(
    "text",
    [
        "1/sqrt5 [1 -2; 2 1]",
        "(1/√5)[1 −2; 2 1]",
        r"\frac{1}{\sqrt{5}}\begin{bmatrix}1 & -2 \\ 2 & 1\end{bmatrix}",
        r"$$\dfrac1{\sqrt5}\left(\begin{array}{rr} 1 & -2 \\[2pt] 2 & 1 \\ \end{array}\right)$$",
        "np.array([[1,-2],[2,1]])/np.sqrt(5)",
        "V = [1 2; -2 1]' * 5^(-1/2)",
        "[(1, 2)^T/√5  (-2, 1)ᵀ/√5]",
        "{{1, -2}, {2, 1}}/Sqrt[5]",
        "matrix(c(1, 2, -2, 1), nrow=2) / sqrt(5)",
        "1/√5 *\n1 -2\n2 1",
        "1/√5 -2/√5\r\n2/√5 √0.2",
        str(V),
        sympy.latex(V),
        sympy.pretty(V, use_unicode=True),
    ],
)
def test_one_matrix_in_many_notations(text):
    assert read(text) == V


@pytest.mark.parametrize(
    "text",
    [
        "1 -2; 2.5 4",
        "1, -2\n2½, 2²\n",
        "\ufeff1\t-2\n5/2\u00a04",
        "[[ 1.  -2. ]\n [ 2.5  4. ]]",
        "array([[ 1. , -2. ],\n       [ 2.5,  4. ]], dtype=float32)",
        "[[1. +0.j -2. -0.j]\n [2.5+0.j  4. +0.j]]",
        "     [,1] [,2]\n[1,]  1.0   -2\n[2,]  2.5    4",
        "     x  y\n0  1.0 -2\n1  2.5  4",
        "   1.0e+02 *\n\n    0.0100   -0.0200\n    0.0250    0.0400\n",
        "  Column 1\n\n 1\n 2.5\n\n  Column 2\n\n -2\n 4",
        "(1 -2; 25×10⁻¹ 400%)",
        "1 1 - 3; 3 - 1/2 |-4|  # a comment",
    ],
)
def test_pasted_and_typed_numbers(text):
    assert read(text) == PLAIN


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("1 -2", [1, -2]),
        ("1 - 2", [-1]),
        ("(1 -1)/√2", [1 / sqrt(2), -1 / sqrt(2)]),
        ("(1 -√5)/2", [(1 - sqrt(5)) / 2]),
        ("5√7, √(5+2√6), √5/5", [5 * sqrt(7), sqrt(2) + sqrt(3), 1 / sqrt(5)]),
        (r"5 \sqrt{7}", [5 * sqrt(7)]),
        ("-2^2 2^-1 2^3^2 ∛-8", [-4, Rational(1, 2), 512, -2]),
        ("2i 3j √-4 (1+i)²", [2 * I, 3 * I, 2 * I, 2 * I]),
        ("cosh(a) + sinh(a)", [sympy.exp(a)]),
        ("a b 2ab", [a, b, 2 * a * b]),
        ("cos θ, sin²θ, cos(30°), sin(π/4)", [sympy.cos(theta), sympy.sin(theta) ** 2, sqrt(3) / 2, 1 / sqrt(2)]),
        ("1 (multiplicity 2), 3", [1, 1, 3]),
    ],
)
def test_conventions(text, entries):
    assert list(read(text)) == entries


def test_the_letters_of_a_general_three_by_three_are_symbols():
    assert len(read("a b c; d e f; g h i").free_symbols) == 9


@pytest.mark.parametrize(
    ("text", "reason", "column"),
    [
        ("1/2√5", "above or below", 4),
        (r"2\frac{1}{3}", "mixed number", 2),
        ("1 -2, 2 -1", "sign or a subtraction", 3),
        ("0,5 0,3", "side by side", 5),
        ("0.(3)", "recurring", 1),
        ("a acos(1)", "not supported", 3),
        ("sinc(2)", "not supported", 1),
        ("sin 2θ", "put brackets", 1),
        ("1 nan", "not a number", 3),
        ("1 Inf", "not a number", 3),
        ("1/0", "divides by zero", 2),
        ("1/0.0", "divides by zero", 2),
        ("1/(√2√3 - √6)", "divides by zero", 2),
        ("[1 2; 3 4", "not closed", 1),
        ("[1 2)", "different kind", 5),
        ("1 2; 3 4 5", "row 2 has 3", 8),
        ("1 +", "missing", 3),
        (r"\lambda \cdot \foo", "no meaning", 15),
        ("data", "not known", 1),
        ("__import__('os')", "no meaning", 1),
        ("1 ± 2", "two values", 3),
    ],
)
def test_refusals_mark_the_place(text, reason, column):
    with pytest.raises(NotationError, match=reason) as caught:
        read_matrix(text)
    assert caught.value.column == column


ATOMS = st.sampled_from(
    [
        sympy.S.One,
        sqrt(2),
        sqrt(15),
        I,
        sqrt(2 + sqrt(3) / 2),
        sympy.cbrt(3),
        a,
        b**2,
        sympy.pi,
        1 / (a + 1),
        sympy.exp(-a / 2),
    ]
)
FRACTIONS = st.builds(Rational, st.integers(-30, 30), st.integers(1, 12))
VALUES = st.lists(st.builds(sympy.Mul, FRACTIONS, ATOMS, ATOMS), max_size=3).map(lambda terms: sympy.Add(*terms))


@given(
    st.lists(VALUES, min_size=4, max_size=4),
    st.sampled_from([str, sympy.latex, lambda x: write(x).text, lambda x: write(x).latex]),
)
@settings(max_examples=120)
def test_what_is_printed_reads_back(entries, printer):
    point = {"a": read_number("7/3"), "b": read_number("-5/2")}
    found = read_matrix(printer(Matrix(2, 2, entries)), Vocabulary(letters="ab")).entries
    assert all(is_zero(close(x - from_sympy(y), point)) for x, y in zip(found, entries, strict=True))


NUMBERS = st.sampled_from(["1", "-20", "+3.5", ".25", "1e-3", "7/8", "4."])


@given(st.lists(st.lists(NUMBERS, min_size=2, max_size=2), min_size=1), st.sampled_from([" ", ", ", ",", "\t"]))
def test_the_shortcut_for_plain_numbers_agrees_with_the_grammar(rows, gap):
    text = ";".join(map(gap.join, rows))
    assert read(text) == read(f"1*[{text}]")


PIECES = [*"0123456789  ,;()[]{}|+-*/^.=±√²'°%&\nixeTπ½⎡⎤⎣⎦─", "╲╱"]
PIECES += [
    r"sqrt",
    r"\frac",
    r"\\",
    r"\begin{bmatrix}",
    r"\end{bmatrix}",
    r"diag",
    r"eye",
    r"cos",
    r"exp",
    r"log",
    r"Root",
    r"matrix",
    r"c(",
    r"nrow=2",
    r"zeros",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=12))
@settings(max_examples=1500)
def test_any_text_is_read_or_refused(text):
    try:
        assert read_matrix(text).entries
    except ExactPCAError as error:
        assert str(error)
