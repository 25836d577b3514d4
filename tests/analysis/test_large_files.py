"""A file that is read in chunks gives what plain fractions give, whatever its dress."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactpca as ep
from exactpca import ExactPCAError
from exactpca.analysis import gathering
from exactpca.tables import chunks, columnar, delimited, survey

ODD_CELLS = [
    "1/3",
    "−2",
    "1e-320",
    "1e-400",
    "0." + "1" * 45,
    "12345678901234567890",
    " 7 ",
    "+.5",
    "1E3",
    "0.0",
    "9007199254740993",
]
WRITERS = ["{:.3f}", "{!r}", "{:.18e}", "{:.0f}", "{:.2e}", "{:.22f}"]


@pytest.fixture(scope="module", autouse=True)
def small_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_SMALL", 500)
        patch.setattr(delimited, "_HEAD", 2000)
        patch.setattr(delimited, "_CHUNK", 3001)
        patch.setattr(survey, "_MOST_ROWS", 20)
        patch.setattr(columnar, "_FRAME_CELLS", 100)
        patch.setattr(gathering, "_HELD_CELLS", 100)
        yield


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("data") / "data.csv"


def require_sums(found, cells):
    rows = [[Fraction(str(cell).replace("−", "-")) for cell in row] for row in cells]
    assert found.n == len(rows)
    assert [Fraction(str(x)) for x in found.sums.totals.entries()] == [
        sum(column) for column in zip(*rows, strict=True)
    ]
    assert Fraction(str(found.sums.gram[0, 1])) == sum(row[0] * row[1] for row in rows)
    assert np.allclose(found.sample, np.array(rows, float), rtol=1e-6, atol=1e-300)


@pytest.mark.filterwarnings("error")
@given(
    st.sampled_from(WRITERS),
    st.sampled_from([",", ", ", ";", "\t", "  "]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([None, "cat", '"a, b; c"', '"two\nlines"', "é", '5"']),
    st.dictionaries(st.integers(30, 299), st.sampled_from([*ODD_CELLS, "NA", "oops", "inf", "blank"]), max_size=3),
    st.booleans(),
    st.booleans(),
)
def test_text_in_any_dress(path, writer, delimiter, ending, encoding, label, odd, has_commas, is_wide):
    values = np.random.default_rng(0).standard_normal((300, 3)) * [1, 1000, 0.01]
    rows, kept, lines = [[writer.format(x) for x in row] for row in values.tolist()], [], []
    for place, row in enumerate(rows):
        if odd.get(place) == "blank":
            lines.append("")
        elif place in odd:
            row[1] = odd[place]
        kept += [row] * (odd.get(place) not in ("NA", "oops", "inf"))
        cells = [cell.replace(".", ",") for cell in row] if has_commas and "," not in delimiter else row
        lines.append(delimiter.join([cells[0], *[label] * bool(label), *cells[1:]]))
    header = delimiter.join(["one", *["kind"] * bool(label), "two", "three"])
    path.write_bytes(ending.join([header, *lines, "Source: own work", ""]).encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "_WIDE", 0 if is_wide else 99)
        found = ep.analyze(path, drop_missing=True)
    require_sums(found, kept)
    assert found.dropped == len(rows) - len(kept)


@pytest.mark.parametrize("is_wide", [False, True])
@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,,", r"row 702, column 2 \(two\) is empty"),
        ("1", r"row 702, column 2 \(two\) is empty"),
        ("nan,2,", r"row 702, column 1 \(one\) holds 'nan'"),
        ("1,2x,", r"row 702, column 2 \(two\) holds '2x'"),
        ("1,1e999,", r"row 702, column 2 \(two\): 1e999 is not a real number within"),
        ("1,1e999999999,", r"row 702, column 2 \(two\): the limit"),
        ('1,"2,', "row 702 opens a quotation"),
        ("1,2,,4", "row 702 has 4 cells"),
        ("1,2,3", r"row 2, column 3 \(late\) is empty, but row 702 has a number"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_late_fault_is_refused_with_its_place(path, monkeypatch, line, message, numeric, is_wide):
    monkeypatch.setattr(chunks, "_WIDE", 0 if is_wide else 99)
    path.write_text("one,two,late\n" + "1.5,2,\n" * 700 + line + "\n" + "3,4.5,\n" * 700)
    with pytest.raises(ExactPCAError, match=message):
        ep.analyze(path, numeric=numeric)


def test_a_code_page_that_shows_only_late(path):
    path.write_bytes(
        ("one,two,name\n" + "1,2,Ann\n" * 700 + "3,5,François Müller\n" + "2,2,Bo\n" * 700).encode("cp1252")
    )
    assert ep.analyze(path).sample_labels["name"][700] == "François Müller"


@pytest.mark.parametrize("dtype", ["f8", "f4", ">f8", "i8", "u1"])
@pytest.mark.parametrize("kind", ["npy", "parquet", "pandas", "array", "lists"])
def test_typed_tables(path, dtype, kind):
    X = (np.random.default_rng(1).random((700, 2)) * [200, 2.0**62 if dtype == "i8" else 9]).astype(dtype)
    with path.open("wb") as stream:
        if kind == "npy":
            np.save(stream, X)
        elif kind == "parquet":
            pl.DataFrame(X.astype(X.dtype.newbyteorder("="))).with_columns(kind=pl.lit("a")).write_parquet(stream)
    given = {"pandas": pd.DataFrame(X), "array": X, "lists": [list(row) for row in X]}.get(kind, path)
    require_sums(ep.analyze(given), X)


@pytest.mark.parametrize("make", [np.array, pd.DataFrame, pl.DataFrame])
def test_gaps_in_a_typed_table(make):
    X = np.random.default_rng(2).random((700, 2))
    X[500], X[600, 1] = np.nan, np.inf
    with pytest.raises(ExactPCAError, match="row 501, column 1"):
        ep.analyze(make(X))
    require_sums(ep.analyze(make(X), drop_missing=True), np.delete(X, [500, 600], axis=0))


@pytest.mark.parametrize("options", [{}, {"standardize": True, "undefined": 0}, {"center": False, "ddof": 1}])
def test_streamed_floats_keep_their_digits(options):
    rng = np.random.default_rng(3)
    X = rng.integers(-999, 999, (3000, 4)) * [1000, 1, 1, 0] + 10**8 * options.get("center", True)
    X[:, 2] += X[:, 0]
    found, exact = ep.analyze(X, numeric=True, **options), ep.analyze(X, **options)
    assert (found.method, exact.method) == ("numeric", "exact")
    for field in "mean", "variances", "components", "explained_ratio", "covariance":
        assert np.allclose(getattr(found.pca, field), getattr(exact.pca, field), rtol=1e-10, atol=1e-12), field


@pytest.mark.parametrize("numeric", [False, True])
def test_memory_stays_flat(path, numeric):
    def peak(n):
        np.savetxt(path, np.random.default_rng(4).random((n, 8)), fmt="%.3f")
        tracemalloc.start()
        assert ep.analyze(path, numeric=numeric).n == n
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(100)  # loads the modules
    assert peak(20_000) < 1.5 * peak(2500)
