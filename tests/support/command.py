"""Runs the command line in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from derivations.cli import main

ROOT = Path(__file__).parents[2]


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def steps(self):
        return json.loads(self.out)["steps"]


def run(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Run(status, out.getvalue(), err.getvalue())


def write_claim(path, givens, claim):
    """A document of one step, which stands on the line after the givens and two more."""
    lines = [*(f"% @given {given}" for given in givens), "% @claim", r"\[", claim, r"\]"]
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path
