"""Filtering time signals

Removes noise from 200 signals by keeping two principal components. Each signal has 100 time points, and is a random
mixture of two waveforms plus white noise. The noise spreads evenly over all 100 directions, so little of it lies in
the plane of the first two components.
"""

import numpy as np

import exactpca as ep
from exactpca.analysis.figures import canvas, scree, styled
from exactpca.render import Figure

rng = np.random.default_rng(0)
time = np.arange(100) / 100
waveforms = np.array([np.sin(2 * np.pi * time), np.sin(6 * np.pi * time)])
clean = rng.standard_normal((200, 2)) * [1.2, 0.8] @ waveforms
X = clean + 0.6 * rng.standard_normal(clean.shape)

pca = ep.numeric.pca(X)
share = pca.explained_ratio[:2].sum()
print(f"Two components carry {share:.0%} of the variance. The third carries {pca.explained_ratio[2]:.1%}.")

in_plane = np.linalg.norm(waveforms @ pca.components[:, :2], axis=1) / np.linalg.norm(waveforms, axis=1)
print("Projected on those two, the waveforms keep {:.1%} and {:.1%} of their lengths.".format(*in_plane))

filtered = pca.reconstruct(X, 2)
removed = 1 - np.sum((filtered - clean) ** 2) / np.sum((X - clean) ** 2)
print(f"Filtering removes {removed:.0%} of the noise power.")


@styled
def before_and_after():
    figure = canvas()
    for axes, row in zip(figure.subplots(2, sharex=True), (3, 6), strict=True):
        axes.plot(time, X[row], ".-", color="#999999", linewidth=0.6, markersize=3, label="noisy")
        axes.plot(time, filtered[row], linewidth=2, label="filtered")
        axes.plot(time, clean[row], "--", color="black", linewidth=1, label="without noise")
        axes.set(ylabel=f"Signal {row + 1}")
    axes.set(xlabel="Time")
    figure.legend(handles=axes.lines, loc="outside upper right", ncols=3)
    return figure


figures = [
    Figure("Two variances stand above a floor of noise.", lambda: scree(pca)),
    Figure("Two of the signals, before and after filtering.", before_and_after),
]
