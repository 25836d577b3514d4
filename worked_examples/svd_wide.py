"""The SVD of a wide matrix

The working goes through AAᵀ, which is the smaller product, and then completes V. The best approximation of rank 1
follows from it.
"""

import exactpca as ep

print(ep.solve("svd", "3 2 2; 2 3 -2"))
print(ep.solve("low-rank", "3 2 2; 2 3 -2", k=1, detail="answer"))
