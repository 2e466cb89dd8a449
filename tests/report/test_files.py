import re
from html.parser import HTMLParser

import pytest
from support.command import ROOT, run, write_claim
from support.typesetting import compile_tex, needs_tex

from derivations.report.latex_text import escaped

EXAMPLE = ROOT / "examples/shrinkage.py"
ODD_TITLE = r"R&D: 100% of a_b ~ $x^2$ #1 {[<script>alert(1)</script>]} \input{secret} λ ≤ é 中"
ODD_LEMMAS = rf"""
from derivations import *
t, odd = Scalar("t"), Scalar(r"\mathfrak{{g}}")
first = Lemma({ODD_TITLE!r}, claim=Eq(t + t, 2 * t), steps=[Step("=", ..., {ODD_TITLE!r})])
second = Lemma("A letter that needs a package", claim=odd * odd >= 0)
third = Lemma("A false one", claim=t * t >= t)
"""
DESIGN = [r"X \in \mathbb{R}^{n \times d}", r"\operatorname{rank}(X) = d", r"P := X (X^\top X)^{-1} X^\top"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "odd.py").write_text(ODD_LEMMAS, "utf-8")
    notes = write_claim(tmp_path / "my_notes & more.tex", DESIGN, r"P^2 = P = P X")
    with notes.open("a") as more:
        more.write("% @claim\n\\[ \\operatorname{tr}(P - I) = n - d \\]\n\\[ \\oint \\write18{x} = <b> \\]\n")


def tags_of(page):
    tags = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(page)
    return tags


def test_a_lemma_is_printed_with_its_hypotheses_folded_names_and_verification(tmp_path):
    assert run("report", EXAMPLE, "-o", "out.tex").status == 0
    text = (tmp_path / "out.tex").read_text()
    assert re.findall(r"\\usepackage.*", text) == [r"\usepackage{amsmath}"]
    assert r"H := X (X^\top X + \lambda I_d)^{-1} X^\top" in text
    assert r"\operatorname{tr}(\operatorname{Cov}(H y)) &< d \sigma^2" in text
    assert re.search(r"Proved for all dimensions, by \d+ kernel rules.*Cross-checked on \d+ instances", text)


@needs_tex
@pytest.mark.parametrize("own_lemmas", ["", r"\usepackage{amsthm,amssymb}\newtheorem{lemma}{Lemma}"])
def test_the_fragment_compiles_in_the_notes_that_the_manual_shows(tmp_path, own_lemmas):
    run("report", EXAMPLE, "--fragment", "-o", "lemmas.tex")
    notes = re.search(r"```latex\n(.*?)```", (ROOT / "docs/reports.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "notes.tex").write_text(notes.replace(r"\begin{document}", own_lemmas + r"\begin{document}"))
    log = compile_tex(tmp_path / "notes.tex", passes=2)
    assert "undefined" not in log and "Overfull" not in log


@needs_tex
def test_text_stays_text_in_latex(tmp_path):
    assert run("report", "odd.py", "my_notes & more.tex", "--title", ODD_TITLE, "-o", "out.tex").status == 1
    text = (tmp_path / "out.tex").read_text("ascii")
    assert r"\input" not in text and r"\write" not in text and r"Not proved: refuted" in text
    assert "Overfull" not in compile_tex(tmp_path / "out.tex")


def test_signs_and_letters_are_spelled_for_the_standard_fonts():
    assert escaped("a_b & 5%\nλ é 中") == r"a\_b \& 5\% \ensuremath{\lambda} \'{e} {[}U+4E2D{]}"


def test_text_stays_text_in_html(tmp_path):
    run("report", "odd.py", "my_notes & more.tex", "--title", ODD_TITLE, "-o", "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert "R&amp;D: 100% of a_b" in page and "&lt;script&gt;" in page
    assert "math" in tags_of(page) and not tags_of(page) & {"script", "b", "link", "iframe"}


@pytest.mark.parametrize("ending", ["tex", "html"])
def test_a_documents_findings_come_first_with_counterexample_and_repair(tmp_path, ending):
    run("report", "my_notes & more.tex", "-o", f"out.{ending}")
    text = (tmp_path / f"out.{ending}").read_text("utf-8").lower()
    text = text[text.rindex("findings") :]
    places = [text.index(word) for word in ("refuted", "counterexample", "proved instead", "ill-formed", "unread")]
    assert places == sorted(places)


def test_a_report_inside_the_folder_is_not_checked_by_the_next_run():
    first, second = (run("report", ".", "--only", "prover", "-o", "out.tex") for _ in range(2))
    assert first == second and first.out.endswith("Wrote out.tex\n")


@needs_tex
def test_a_pdf_leaves_nothing_else_behind(tmp_path):
    before = set(tmp_path.iterdir())
    assert run("report", "my_notes & more.tex", "-o", "out.pdf").status == 1
    assert set(tmp_path.iterdir()) - before == {tmp_path / "out.pdf"}
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([EXAMPLE, "-o", "old.docx"], "must end in .tex, .pdf or .html"),
        ([EXAMPLE, "--fragment", "-o", "old.html"], "Name a .tex file"),
        ([EXAMPLE, "-o", "old.pdf"], "needs pdflatex"),
        ([EXAMPLE, "-o", "nowhere/old.tex"], "does not exist"),
        (["missing.tex", "-o", "old.tex"], "no such file"),
        ([EXAMPLE, "broken.py", "-o", "old.tex"], "ZeroDivisionError"),
        (["old.tex", "-o", "old.tex"], "would overwrite"),
    ],
)
def test_a_failed_run_leaves_the_old_file(tmp_path, monkeypatch, arguments, message):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "broken.py").write_text("1 / 0")
    old = [tmp_path / f"old.{ending}" for ending in ("docx", "html", "pdf", "tex")]
    for path in old:
        path.write_text("precious")
    done = run("report", *arguments)
    assert done.status == 2 and message in done.err
    assert [path.read_text() for path in old] == ["precious"] * 4


def test_tex_runs_without_shell_escape_and_its_failure_leaves_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "pdflatex").write_text('#!/bin/sh\necho "! Run with $*."\nexit 1\n')
    (tmp_path / "pdflatex").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "old.pdf").write_text("precious")
    done = run("report", EXAMPLE, "-o", "old.pdf")
    assert done.status == 2 and "pdflatex failed. Run with -no-shell-escape" in done.err
    assert (tmp_path / "old.pdf").read_text() == "precious"
