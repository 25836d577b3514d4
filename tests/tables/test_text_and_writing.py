import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactpca import ExactPCAError
from exactpca.tables import csv_text, decode, read_text, write_atomically, write_files


@given(st.text("√σλΣ₁²−½×±π 12/[];\n=é名ж", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_short_mathematics_is_not_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("François Müller,Peña\n", "cp1252"), ("имя,рост\nИван,1\n", "cp1251"), ("名前,身長\n太郎,1\n", "cp932")],
)
def test_code_pages(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_missing_file_or_a_folder(tmp_path):
    with pytest.raises(ExactPCAError, match="there is no file"):
        read_text(tmp_path / "none.txt")
    with pytest.raises(ExactPCAError, match=tmp_path.name):
        read_text(tmp_path)


def test_an_input_is_never_written_over(tmp_path):
    (data := tmp_path / "data.csv").write_text("1")
    (link := tmp_path / "link.csv").symlink_to(data)
    with pytest.raises(ExactPCAError, match="is an input"):
        write_files({tmp_path / "first": "x", link: "x"}, inputs=["1 2; 3 4" * 999, "-", data])
    assert (data.read_text(), (tmp_path / "first").exists()) == ("1", False)


def test_a_failure_leaves_every_file_as_it_was(tmp_path):
    def failing():
        yield b"half"
        raise KeyboardInterrupt

    write_atomically(old := tmp_path / "old", "é")
    with pytest.raises(KeyboardInterrupt):
        write_files({old: "new", tmp_path / "other": failing()})
    assert (old.read_bytes(), list(tmp_path.iterdir())) == ("é".encode(), [old])


def test_text_stays_text_in_a_spreadsheet():
    (row,) = csv.reader(io.StringIO(csv_text([["=A1", " +x", "-1+1", "@a", "\tx", "-1.5", -2, "a\nb"]])))
    assert row == ["'=A1", "' +x", "'-1+1", "'@a", "'\tx", "-1.5", "-2", "a\nb"]
