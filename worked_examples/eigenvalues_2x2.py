"""Eigenvalues of a 2×2 matrix

The general formula, and matrices whose eigenvalues are real, complex or imaginary. The sign of the discriminant
(a − d)² + 4bc decides which.
"""

import exactpca as ep

print(ep.solve("eig", "a b; c d"))
print(ep.solve("eig", "1 2; 2 -2", detail="answer"))
print(ep.solve("eig", "1 -2; 1 3"))
print(ep.solve("eig", "0 -1; 1 0", detail="answer"))
