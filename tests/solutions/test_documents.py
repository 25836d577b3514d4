"""The documents compile with pdflatex and lay out in Chromium. Each test is skipped without its tool."""

import re
import shutil
import subprocess

import pytest

import exactpca as ep
from exactpca.render import Document, Section, render, render_files

CHOSEN = [
    ("worksheet", "1 2; 3 6; 5 10", {"detail": "full"}),
    ("svd", "1 2; 3 4", {}),
    ("svd", "3 -7 2 5; 1 8 -4 6; 9 2 -3 1; -5 4 7 2", {}),
    ("eigh", "a b; b d", {}),
    ("eig", "0 1 0; 0 0 1; 1 1 0", {}),
    ("pca", "2.5 2.4; 0.5 0.7; 2.2 2.9; 1.9 2.2", {}),
    ("low-rank", "1 i; 0 1; 2 1+i", {"k": 1}),
    ("gaussian", "5/3 4/3; 4/3 5/3", {"point": "1 2"}),
    ("gram-schmidt", [[(i * i + 3 * j) % 7 for j in range(14)] for i in range(12)], {}),
    ("covariance", "1 2; 3 5", {"letters": {"covariance": "Q_%&#^~", "centered": "Z<b>"}}),
]
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


@pytest.fixture(scope="module")
def book():
    solutions = (ep.solve(task, A, **options).document() for task, A, options in CHOSEN)
    return Document("Solutions", [Section(solution.title, solution.blocks) for solution in solutions])


def compiled(source, folder):
    (folder / "main.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert run.returncode == 0, run.stdout[-2000:]
    return run.stdout


@needs_tex
def test_latex_compiles_and_stays_within_the_margins(book, tmp_path):
    log = compiled(render(book, "latex"), tmp_path)
    assert max(map(float, re.findall(r"Overfull \\hbox \(([\d.]+)pt", log)), default=0) < 10


@needs_tex
def test_a_fragment_compiles_with_the_packages_that_it_names(tmp_path):
    fragment = ep.solve("svd", "1 2; 3 4").render("latex", fragment=True)
    packages = fragment.partition("\n")[0].removeprefix("% Needs ")
    compiled(
        f"\\documentclass{{article}}\n{packages}\n\\begin{{document}}\n{fragment * 2}\\end{{document}}\n", tmp_path
    )
    assert (tmp_path / "main.pdf").exists()


@needs_tex
def test_a_pdf_is_written():
    assert render_files(ep.solve("eig", "2 1; 1 2").document(), "x.pdf")["x.pdf"].startswith(b"%PDF")


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_fits_a_phone_and_a_desktop_without_the_network(book):
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.set_content(render(book, "html"))
        for width in (360, 1100):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        scrolled = "[...document.querySelectorAll('.equation')].filter(e => e.scrollWidth > e.clientWidth + 2)"
        assert all(entries > 100 for entries in page.evaluate(scrolled + ".map(e => e.querySelectorAll('mtd').length)"))
        assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") >= 4
        assert page.evaluate("document.querySelector('mtable').getBoundingClientRect().height") > 40
        assert page.locator("merror, script, b").count() == 0
        assert not [url for url in requests if not url.startswith("data:")]
        browser.close()
