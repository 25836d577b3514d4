"""How close to zero an algebraic term can be without being zero.

The term is written as U/L with algebraic integers U and L, all of whose conjugates are at most u and l in size.
The norm of a non-zero U is a non-zero integer, so in a field of degree D, |U/L| ≥ 1/(u^(D−1)·l). This is the bound
of Burnikel, Funke, Mehlhorn, Schirra and Schmitt. Here L is kept factored, so a sum needs only the least common
multiple of its denominators.
"""

from collections.abc import Hashable
from math import lcm, log2, prod

from exactpca.algebra.integers import independent_roots
from exactpca.algebra.isolate import FIRST_PRECISION, root_balls
from exactpca.algebra.terms import Term, horner, number

_Denominator = dict[Hashable, tuple[int, float]]
"""For each factor of L: its power, and the logarithm of a bound on its conjugates."""
_Height = tuple[float, _Denominator]


def _size(denominator: _Denominator) -> float:
    return sum(power * size for power, size in denominator.values())


def _integer(value: int) -> _Denominator:
    return {value: (1, log2(value))} if value > 1 else {}


class _Measure:
    def __init__(self) -> None:
        self.radicands: set[int] = set()
        self.degrees: dict[Hashable, int] = {}
        self.known: dict[Hashable, _Height] = {}

    def degree(self) -> int:
        return int(2 ** independent_roots(self.radicands)) * prod(self.degrees.values())

    def height(self, term: Term) -> _Height:
        if term.key not in self.known:
            self.known[term.key] = self._height(term)
        return self.known[term.key]

    def _height(self, term: Term) -> _Height:
        match term.op:
            case "surd":
                self.radicands |= term.data.keys() - {1}
                common = lcm(*(int(c.q) for c in term.data.values()))
                sizes = [log2(abs(int(c * common))) + log2(abs(r)) / 2 for r, c in term.data.items()]
                return max(sizes, default=0) + log2(len(sizes) or 1), _integer(common)
            case "named":
                coefficients = term.data[0]
                self.degrees[term.key] = len(coefficients) - 1
                largest = max(abs(root).upper() for root in root_balls(coefficients, FIRST_PRECISION))
                return float((largest + 1).log_base(2)) + log2(coefficients[-1]), _integer(coefficients[-1])
            case "polynomial":
                common = lcm(*(int(c.q) for c in term.data))
                top, below = self.height(horner([number(c * common) for c in term.data], term.args[0]))
                return top, _product([below, _integer(common)])
            case "sum":
                return _sum([self.height(arg) for arg in term.args])
            case "product":
                heights = [self.height(arg) for arg in term.args]
                return sum(top for top, _ in heights), _product([below for _, below in heights])
            case "power":
                top, below = self.height(term.args[0])
                if term.data < 0:
                    top, below = _size(below), {term.args[0].key: (1, top)}
                times = abs(term.data)
                return top * times, {factor: (power * times, size) for factor, (power, size) in below.items()}
        # What is left is a radical, or the conjugate of one, whose second argument is its own radicand.
        index = term.data
        self.degrees[term.key] = index
        top, below = self.height(term.args[-1])
        return (top + (index - 1) * _size(below)) / index, below


def _sum(heights: list[_Height]) -> _Height:
    common: _Denominator = {}
    for _, below in heights:
        for factor, entry in below.items():
            common[factor] = max(entry, common.get(factor, entry))
    return max(top - _size(below) for top, below in heights) + _size(common) + log2(len(heights)), common


def _product(denominators: list[_Denominator]) -> _Denominator:
    result: _Denominator = {}
    for denominator in denominators:
        for factor, (power, size) in denominator.items():
            result[factor] = power + result.get(factor, (0, size))[0], size
    return result


def separation_bits(term: Term) -> int:
    """A number b such that the term, unless it is zero, is larger than 2⁻ᵇ in size."""
    measure = _Measure()
    top, below = measure.height(term)
    # The extra bits cover the rounding of the logarithms.
    return (measure.degree() - 1) * (int(max(top, 0)) + 2) + int(_size(below)) + 2
