"""The density of a correlated Gaussian

The Mahalanobis distance and the density at one point. The covariance has variances 3 and 1/3 along the diagonals.
"""

import exactpca as ep

print(ep.solve("gaussian", "5/3 4/3; 4/3 5/3", mean=[0, 1], point=[2, 2], letters={"P": "Φ"}))
