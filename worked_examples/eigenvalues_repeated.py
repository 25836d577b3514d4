"""A repeated eigenvalue

An eigenspace that is a plane, with every row operation and Gram-Schmidt. Row reduction gives a basis of the plane,
but not an orthogonal one.
"""

import exactpca as ep

print(ep.solve("eigh", "2 1 1; 1 2 1; 1 1 2", detail="full"))
