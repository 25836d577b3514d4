"""Worked solutions: the method that a student uses by hand, with every equation checked as it is built."""

from exactpca.solutions.solution import Solution, solve, working_from
from exactpca.solutions.statements import statement
from exactpca.solutions.steps import Step

__all__ = ["Solution", "Step", "solve", "statement", "working_from"]
