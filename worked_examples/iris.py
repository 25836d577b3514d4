"""Iris flowers

Runs exact PCA on a file of measurements, four for each of 150 flowers. They were made by Edgar Anderson and published
by R. A. Fisher (1936). With divisor n − 1, the standard deviations are those that R's `prcomp` prints. From a shell,
`exactpca analyze worked_examples/iris.csv --ddof 1 -o iris.html` gives the same report.
"""

from pathlib import Path

import exactpca as ep

analysis = ep.analyze(Path(__file__).with_name("iris.csv"), ddof=1)
print(f"The variance of the sepal length is exactly {analysis.exact.covariance[0, 0]}.")
print(analysis)
