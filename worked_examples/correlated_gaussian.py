"""A correlated Gaussian

Colours white noise to a given covariance, then finds that covariance again by PCA of 500 samples. Stretching by √3
and 1/√3 along the diagonals gives Σ = [5/3 4/3; 4/3 5/3], with variances 3 and 1/3 along the columns of the 45°
rotation.
"""

import numpy as np

import exactpca as ep
from exactpca.analysis.figures import ellipse
from exactpca.render import Figure

gaussian = ep.numeric.Gaussian([0, 0], "5/3 4/3; 4/3 5/3")
X = gaussian.sample(500, seed=1)
pca = ep.numeric.pca(X)
angle = np.degrees(np.arctan2(*pca.components[::-1, 0]))
print(f"The variances are {pca.variances[0]:.2f} and {pca.variances[1]:.2f}. The first component lies at {angle:.1f}°.")

inside = np.mean(gaussian.mahalanobis(X) <= 2)
print(f"{inside:.0%} of the samples are within Mahalanobis distance 2. In two dimensions, 1 − e⁻² = 86% are expected.")

white = ep.numeric.Gaussian.fit(X).whiten(X)
white_pca = ep.numeric.pca(white)
print("Whitening by the fitted Gaussian leaves the variances {:.2f} and {:.2f}.".format(*white_pca.variances))

figures = [
    Figure(
        "The samples, with their ellipses at one and two standard deviations.", lambda: ellipse(pca, X, ["y₁", "y₂"])
    ),
    Figure("The same samples, whitened.", lambda: ellipse(white_pca, white, ["x₁", "x₂"])),
]
