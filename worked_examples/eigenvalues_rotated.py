"""A stretch along turned axes

A = ΦΛΦᵀ with Φ the 45° rotation, and then a matrix with eigenvalues 1 ± √2/2. The pictures show the unit circle,
its image, and the directions that are not turned.
"""

import exactpca as ep

print(ep.solve("eigh", "3/2 1/2; 1/2 3/2", letters={"P": "Φ"}))
print(ep.solve("eigh", "3/2 1/2; 1/2 1/2", letters={"P": "Φ"}))
