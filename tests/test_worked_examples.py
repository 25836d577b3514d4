"""The stored pages are what the scripts give today."""

import pytest

from worked_examples import generate

STALE = "is stale; run: python worked_examples/generate.py"


def stored(name):
    return (generate.FOLDER / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("script", generate.scripts(), ids=lambda script: script.stem)
def test_a_page_is_up_to_date(script):
    for name, contents in generate.page(script).items():
        assert (generate.FOLDER / name).exists(), f"{name} {STALE}"
        # The bytes of a plot change with matplotlib's version.
        if name.endswith(".md") or contents.startswith(b"<svg"):
            assert stored(name) == contents.decode(), f"{name} {STALE}"


def test_the_index_is_up_to_date():
    assert stored("README.md") == generate.index(), f"README.md {STALE}"


def test_every_page_has_its_script():
    pages = {path.stem for path in generate.FOLDER.glob("*.md")} - {"README"}
    assert pages == {script.stem for script in generate.scripts()}
