"""Correlation against PCA on a tilting line

As a line of points tilts through the horizontal, its correlation jumps from +1 to −1 while its first principal axis
barely moves. The axis is a line: the sign of its vector means nothing.
"""

from fractions import Fraction
from math import atan, degrees

import exactpca as ep

for slope in (Fraction(1, 10), Fraction(1, 100), Fraction(0), Fraction(-1, 100), Fraction(-1, 10)):
    X = [[x, slope * x] for x in range(-2, 3)]
    R = ep.solve("correlation", X, detail="answer").answer["correlation"]
    across, up = ep.pca(X).components[:, 0]
    correlation = R if R == "undefined" else R[0, 1]
    print(f"Slope {slope}: the correlation is {correlation}, and the axis lies at {degrees(atan(up / across)):.2f}°.")

print(ep.solve("correlation", "-2 0; -1 0; 0 0; 1 0; 2 0"))
print(ep.solve("pca", "-2 -1/5; -1 -1/10; 0 0; 1 1/10; 2 1/5"))
