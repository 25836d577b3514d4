"""Each format lays out what it is given, and user text stays text."""

import json
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from exactpca import ExactPCAError
from exactpca.notation.formula import formula
from exactpca.notation.writing import write
from exactpca.render import (
    Bullets,
    Code,
    Document,
    Equation,
    Figure,
    Mark,
    Paragraph,
    Section,
    Strong,
    Table,
    Verbatim,
    render,
    render_files,
)
from exactpca.render.sketch import Shape, Sketch

AWKWARD = r"<b>bold</b> \input{x} $a$ 100% & _u_ *s* [l](x) `c` | # ~ ^ é 漢 " + "\x1b[31m\n- item"
SKETCH = Figure("A <line>", lambda: Sketch([Shape("arrow", [(0, 0), (1, 2)], "blue", "v₁")]))


def everywhere(text):
    blocks = [
        Paragraph([text, " ", Strong("s" + text + "s"), " ", Code(text), " ", Mark(text, False)]),
        Paragraph(text),
        Bullets([text]),
        Table([text, "b"], [[text, text]]),
        Verbatim(text),
        Equation(write(sympy.Symbol("x" + text))),
    ]
    return Document("t" + text, [Section("s" + text, blocks)])


def tags(page):
    found = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.add(tag)
    parser.feed(page)
    return {tag for tag in found if not tag.startswith("m")}


@given(st.text(alphabet="<>&/\\\"'`*_[]()!#|~$-=+1. \nbia", max_size=25) | st.just(AWKWARD))
def test_user_text_makes_no_markup(text):
    assert tags(render(everywhere(text), "html")) == tags(render(everywhere("a"), "html"))
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    made, harmless = (tags(markdown.render(render(everywhere(t), "markdown"))) for t in (text, "a$"))
    assert made <= harmless


def test_user_text_makes_no_command_and_no_escape_code():
    assert r"\input" not in render(everywhere(AWKWARD), "latex")
    assert "\x1b" not in render(everywhere(AWKWARD), "text")
    assert json.loads(render(everywhere(AWKWARD), "json"))["blocks"][0]["blocks"][4]["text"] == AWKWARD


def test_matrices_are_aligned():
    text = render(Document("", [Equation(formula("A = {}", write(sympy.Matrix([[1, -20], [300, 4], [5, 6]]))))]))
    assert text.splitlines() == ["        ⎡   1  −20 ⎤", "    A = ⎢ 300    4 ⎥", "        ⎣   5    6 ⎦"]


@given(st.integers(1, 4), st.integers(1, 30), st.integers(0, 300), st.integers(40, 120))
def test_text_keeps_to_the_width_and_loses_no_digit(rows, columns, digits, width):
    matrix = write(sympy.ones(rows, columns) * int("7" * (digits + 1)))
    text = render(Document("", [Equation(formula("A = {} = {}", matrix, write(int("7" * (digits + 1)))))]), width=width)
    assert max(map(len, text.splitlines())) <= width
    assert text.count("7") == (rows * columns + 1) * (digits + 1)


def test_a_wide_table_continues_below():
    table = Table(["name", *(f"column{j}" for j in range(30))], [["row", *map(str, range(30))]])
    text = render(Document("", [table]))
    assert max(map(len, text.splitlines())) <= 120
    assert text.count("name") == 3
    assert "column29" in text


def test_colour_only_when_asked():
    document = Document("Title", [Paragraph(Mark("right", True))])
    assert "\x1b" not in render(document)
    assert "\x1b[32m✓ right\x1b[0m" in render(document, color=True)


def test_figures_go_inside_a_page_and_beside_markdown():
    document = Document("Title", [SKETCH])
    assert 'src="data:image/svg+xml;base64,' in render(document, "html")
    files = render_files(document, "my notes.md")
    assert b"(my-notes-1.svg)" in files["my notes.md"]
    assert ElementTree.fromstring(files["my-notes-1.svg"]).tag.endswith("svg")
    assert "tikzpicture" in render(document, "latex")


def test_an_unknown_format_is_refused():
    with pytest.raises(ExactPCAError, match="format must be one of"):
        render(Document("", []), "docx")


def test_a_pdf_without_tex_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ExactPCAError, match="install TeX Live"):
        render_files(Document("Title", []), "x.pdf")


def test_text_loads_nothing_heavy():
    code = (
        "import sys; from exactpca.render import *; render(Document('a', [Paragraph(prose('$x²$'))]));"
        "print(*{'sympy', 'numpy', 'matplotlib', 'latex2mathml', 'lark'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
