"""Problems fit for hand work, built backwards from their answers.

`request` reads what is asked for, `builders` proposes matrices, and `fitness` and `telling` pass only those that are
neither trivial nor blind to a usual mistake.
"""

from exactpca.problems.problem import Problem, generate, generate_many

__all__ = ["Problem", "generate", "generate_many"]
