"""Eigenfaces

Compresses drawn faces of 4,096 pixels to 20 scores each. With 120 images there are far more features than samples,
so at most 119 variances are not zero. They come from the 120×120 matrix of the images' inner products, and the
4,096×4,096 covariance is never formed.
"""

import numpy as np

import exactpca as ep
from exactpca.analysis.figures import canvas, styled
from exactpca.render import Figure

rng = np.random.default_rng(0)
y, x = np.mgrid[1:-1:64j, -1:1:64j]


def oval(across, up, width, height):
    return (1 - np.tanh(5 * (np.hypot(across / width, up / height) - 1))) / 2


def face():
    width, eyes, smile, hair, light = rng.uniform([0.6, 0.2, -1.5, 0.45, -0.3], [0.8, 0.36, 1.5, 0.75, 0.3])
    skin = oval(x, y, width, 0.9) * (0.8 + light * x) * (1 - 0.35 * (1 + np.tanh(15 * (y - hair))))
    marks = oval(abs(x) - eyes, y - 0.2, 0.11, 0.08) + oval(x, y + 0.42 - smile * x**2, 0.32, 0.07)
    return (skin * (1 - marks) + 0.02 * rng.standard_normal(x.shape)).ravel()


X, new = (np.array([face() for _ in range(count)]) for count in (120, 30))
pca = ep.numeric.pca(X)
rank, share = np.count_nonzero(pca.variances), pca.explained_ratio[:20].sum()
print(f"{rank} variances are not zero, and the first 20 carry {share:.0%} of the total.")

missed = {k: np.sum((pca.reconstruct(new, k) - new) ** 2) / np.sum((new - pca.mean) ** 2) for k in (1, 5, 20)}
print(
    "Of the variance of 30 new faces, 1, 5 and 20 components miss {:.0%}, {:.0%} and {:.0%}.".format(*missed.values())
)


@styled
def gallery(images, **colours):
    figure = canvas(1.7)
    for axes, (title, image) in zip(figure.subplots(1, len(images)), images.items(), strict=True):
        axes.imshow(image.reshape(64, 64), interpolation="none", **colours)
        axes.set_title(title, fontsize=10)
        axes.set_axis_off()
    return figure


grey = {"cmap": "gray", "vmin": 0, "vmax": 1}
eigenfaces = {f"PC{j + 1}": pca.components[:, j] for j in range(5)}
rebuilt = {"mean": pca.mean} | {f"k = {k}": pca.reconstruct(new[0], k) for k in missed} | {"new face": new[0]}
figures = [
    Figure("Five of the faces.", lambda: gallery({f"face {i + 1}": X[i] for i in range(5)}, **grey)),
    Figure("The first components as images.", lambda: gallery(eigenfaces, cmap="RdBu_r", vmin=-0.08, vmax=0.08)),
    Figure("A new face, rebuilt from its first k scores.", lambda: gallery(rebuilt, **grey)),
]
