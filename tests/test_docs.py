"""The commands that the README and the manual show are run, and must print what is shown."""

import re
import shlex
import shutil

import pytest
from support.command import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


SESSIONS = [
    pytest.param(command, shown, id=f"{page.name}: {command}")
    for page in PAGES
    for block in blocks(page, "console")
    for command, shown in re.findall(r"^\$ derivations (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
]


@pytest.mark.parametrize(("command", "shown"), SESSIONS)
def test_a_command_prints_what_is_shown(command, shown, tmp_path, monkeypatch):
    """`...` stands for any text."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    out = run(*shlex.split(command, comments=True)).out
    assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), out, re.DOTALL), out


def test_the_readme_shows_the_examples_as_they_are():
    assert blocks(PAGES[0], "python") == [(ROOT / "examples/shrinkage.py").read_text("utf-8")]
    (excerpt,) = blocks(PAGES[0], "latex")
    assert excerpt in (ROOT / "examples/ridge_notes.tex").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page_of_the_manual():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("command", ["check", "report"])
def test_the_manual_names_every_option(command):
    manual = (ROOT / "docs/command-line.md").read_text("utf-8")
    options = set(re.findall(r"--[a-z-]+", run(command, "--help").out)) - {"--help", "--output"}
    assert len(options) > 8 and [option for option in options if option not in manual] == []
