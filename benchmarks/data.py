"""`exactpca analyze --json` against pandas and scikit-learn, each as a whole process. Needs 2 GB of temporary space.

python benchmarks/data.py
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import best_of, duration, print_table

PEER = """
import json, sys, pandas
from sklearn.decomposition import PCA
table = pandas.read_csv(sys.argv[1]).select_dtypes("number").dropna()
print(json.dumps({"variances": PCA().fit(table).explained_variance_.tolist()}))
"""
# The files are made by another process, since a child's peak memory starts at its parent's.
MAKE = """
import sys, numpy, polars
path, n, p, kind = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
rng = numpy.random.default_rng(0)
mixing = rng.standard_normal((p, p)) * 100 / p**0.5
with open(path, "wb") as stream:
    for start in range(0, n, 10**5):
        table = polars.DataFrame(rng.standard_normal((min(n - start, 10**5), p)) @ mixing + 100)
        if kind == "labels and gaps":
            gaps = polars.Series(rng.random(len(table)) > 0.001)
            table = table.with_columns(polars.when(gaps).then(polars.first()), kind=polars.lit("a label"))
        table.write_csv(stream, include_header=not start, float_precision=None if kind == "17 digits" else 3)
"""
CASES = [
    (10**6, 20, "three places", 3),
    (10**7, 20, "three places", 1),
    (10**5, 20, "three places", 3),
    (10**6, 20, "labels and gaps", 2),
    (10**6, 20, "17 digits", 1),
    (10**5, 100, "three places", 1),
    (400, 10_304, "three places", 1),
]


class Process:
    def __init__(self, *arguments, cache):
        self.command = [sys.executable, *map(str, arguments)]
        # Both sides load compiled bytecode, as installed packages do.
        self.environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(cache)}

    def __call__(self):
        with subprocess.Popen(self.command, stdout=subprocess.PIPE, env=self.environment) as process:
            self.output = process.stdout.read()
            self.megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def rows(folder, cases):
    path, cache = folder / "data.csv", folder / "bytecode"
    ours = Process("-m", "exactpca", "analyze", path, "--json", "--ddof", 1, "--drop-missing", cache=cache)
    peer = Process("-c", PEER, path, cache=cache)
    for n, p, kind, runs in cases:
        subprocess.run([sys.executable, "-c", MAKE, path, str(n), str(p), kind], check=True)
        if not cache.exists():
            best_of(1, ours, peer)
        our_time, peer_time = best_of(runs, ours, peer)
        found, expected = json.loads(ours.output), json.loads(peer.output)
        assert abs(found["variances"][0] / expected["variances"][0] - 1) < 1e-9
        yield (
            f"{n:,} × {p:,}, {kind}",
            found["method"],
            f"{duration(our_time)}, {ours.megabytes:.0f} MB",
            f"{duration(peer_time)}, {peer.megabytes:.0f} MB",
            f"{peer_time / our_time:.2f}×",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        header = ["CSV file", "Method", "`analyze --json`", "pandas and scikit-learn", "Speed-up"]
        print_table(header, rows(Path(folder), CASES))
