"""Too few eigenvectors

A shear has a double eigenvalue but only one direction that it does not turn. So it cannot be diagonalized.
"""

import exactpca as ep

print(ep.solve("eig", "2 3; 0 2"))
