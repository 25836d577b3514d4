"""Symmetric matrices with symbols

Why a symmetric 2×2 matrix has real eigenvalues, and three cases with simple eigenvectors. Equal diagonal entries
put the eigenvectors at 45°, and a diagonal matrix stretches along the axes.
"""

import exactpca as ep

print(ep.solve("eigh", "a b; b d"))
print(ep.solve("eigh", "a b; b a"))
print(ep.solve("eigh", "1+δ 0; 0 1", detail="answer"))
print(ep.solve("eigh", "1-δ 0; 0 1+δ", detail="answer"))
