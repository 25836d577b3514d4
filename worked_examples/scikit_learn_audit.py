"""Auditing scikit-learn's PCA

One line finds that scikit-learn's default `PCA()` loses its digits on data with a large mean. With at least ten
samples for each feature it forms XᵀX before it subtracts the mean. For the data below, version 1.9.1 reports the
variances 1.684 and 0; the wrong digits depend on the machine. This example needs scikit-learn installed.
"""

import numpy as np
from sklearn.decomposition import PCA

import exactpca as ep
from exactpca.testing import audit

X = np.array([[1, 0], [-1, 0], [0, 2], [0, -2]] * 5) + 1e8
exact = ep.pca(X, ddof=1)
print("Twenty points about (10⁸, 10⁸) have the exact variances {} and {}.".format(*exact.variances))

for estimator in (PCA(), PCA(svd_solver="full")):
    is_right = np.allclose(estimator.fit(X).explained_variance_, exact.numeric().variances, rtol=0.01)
    report = audit("pca", estimator, ddof=1)
    print(f"{estimator} {'finds them' if is_right else 'is off by more than 1%'}. The audit says: {report.verdict}.")
    for finding in report.findings[:1]:
        print(f"It breaks the law '{finding.law}' on an input with {finding.hardship}. {finding.advice}")
