"""Sorting spikes

Separates the spikes of three simulated neurons by their first two scores. At any one of the 48 time points the
neurons overlap in the noise. The components gather their small differences from all the time points at once. PCA is
not told which neuron fired.
"""

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward

import exactpca as ep
from exactpca.analysis.figures import COLOURS, canvas, scores, styled
from exactpca.render import Figure

rng = np.random.default_rng(0)
time = np.linspace(0, 3, 48)


def bump(at, width):
    return np.exp(-(((time - at) / width) ** 2))


shapes = np.array(
    [
        -4.0 * bump(0.8, 0.22) + 1.4 * bump(1.4, 0.35),
        -3.4 * bump(0.8, 0.36) + 0.2 * bump(1.6, 0.5),
        -3.6 * bump(0.85, 0.3) + 1.5 * bump(2.1, 0.6),
    ]
)
neuron = np.repeat([0, 1, 2], 100)
X = shapes[neuron] + 0.55 * rng.standard_normal((300, 48))


def sorted_rightly(features):
    """The share of spikes that land among their own kind when these features are cut into three clusters."""
    cluster = fcluster(ward(features), 3, "maxclust")
    return sum(np.bincount(neuron[cluster == c]).max() for c in (1, 2, 3)) / len(neuron)


pca = ep.numeric.pca(X)
by_one_time = max(sorted_rightly(X[:, [j]]) for j in range(48))
by_scores = sorted_rightly(pca.transform(X, 2))
print(f"Clustering on the best single time point sorts {by_one_time:.0%} of the spikes rightly.")
print(f"Clustering on the first two scores sorts {by_scores:.0%}.")


@styled
def recordings():
    figure = canvas(3.4)
    axes = figure.subplots()
    axes.plot(time, X[::10].T, color="#999999", linewidth=0.4)
    lines = [
        axes.plot(time, shape, color=colour, linewidth=2.5)[0] for shape, colour in zip(shapes, COLOURS, strict=False)
    ]
    axes.legend(lines, "ABC", title="Neuron", loc="lower right")
    axes.set(xlabel="Time (ms)", ylabel="Voltage")
    return figure


figures = [
    Figure("Thirty of the spikes, and the three shapes that they come from.", recordings),
    Figure("The scores, coloured afterwards by neuron.", lambda: scores(pca, X, ["ABC"[n] for n in neuron], "Neuron")),
]
