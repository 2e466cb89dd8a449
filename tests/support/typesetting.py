"""TeX and a browser, for the tests that can have them."""

import os
import shutil
import subprocess

import pytest

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")


def compile_tex(path, passes=1):
    """The log of the last pass."""
    for _ in range(passes):
        command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", path.name]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace", timeout=120)
        assert done.returncode == 0, done.stdout[-1500:]
    return path.with_suffix(".log").read_text("latin-1")


def rendered_dom(page):
    """The DOM of a local page once headless Chromium has loaded it."""
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), "--disable-sync", "--window-size=1000,800"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium does not start as root without it.
    command += [f"--user-data-dir={page.parent / 'profile'}", "--dump-dom", page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=180, check=True).stdout
