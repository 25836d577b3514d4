"""An irreducible cubic

Eigenvalues with no short form get names, and one formula in λ gives all three eigenvectors. Most 3×3 matrices are
like this one.
"""

import exactpca as ep

print(ep.solve("eigh", "-1 2 4; 2 0 1; 4 1 1"))
